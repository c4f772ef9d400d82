import { imageMeta } from 'image-meta';
import { isObject } from '../../base/values.js';

/** A flat guess for a PDF, a sound, or an image whose size the request does not show. */
const UNKNOWN_TOKENS = 1000;
const ATTACHMENT_TYPE =
  /^(base64|file|(input_)?(image|image_url|audio|file)|computer_screenshot|image_generation_call)$/;
const DATA_URL = /^data:[\w/+.-]{1,100};base64,/;

/** PNG, JPEG, GIF and WebP in base64: all that the providers take. */
const IMAGE_START = /^(iVBORw0KGg|\/9j\/|R0lGOD|UklGR)/;
/** A JPEG gives its size after its thumbnail and colour profile. */
const HEADER_CHARACTERS = 1024 * 1024;

/** A token for each square of pixels. A larger image is scaled down to the limit, which is Claude's from 4.7 on. */
const CLAUDE = { patchPixels: 28, maxTokens: 4784 };
const OPENAI = { patchPixels: 32, maxTokens: 10_000 };
/** 512 pixels each way. */
const LOW_DETAIL_TOKENS = 256;

function imageTokens(base64: unknown, { patchPixels, maxTokens }: typeof CLAUDE): number {
  if (typeof base64 !== 'string' || !IMAGE_START.test(base64)) return UNKNOWN_TOKENS;
  try {
    const { width = 0, height = 0 } = imageMeta(Buffer.from(base64.slice(0, HEADER_CHARACTERS), 'base64'));
    return Math.min(maxTokens, Math.ceil(width / patchPixels) * Math.ceil(height / patchPixels)) || UNKNOWN_TOKENS;
  } catch {
    return UNKNOWN_TOKENS;
  }
}

/** Undefined unless `url` is a data URL. */
export function dataUrlTokens(url: unknown): number | undefined {
  const prefix = typeof url === 'string' ? DATA_URL.exec(url)?.[0] : undefined;
  return prefix === undefined ? undefined : imageTokens((url as string).slice(prefix.length), OPENAI);
}

/** Undefined unless the block is an image, a file or a sound. */
export function attachmentTokens({
  type,
  source,
  image_url: url,
  result,
  detail,
}: Record<string, unknown>): number | undefined {
  if (typeof type !== 'string' || !ATTACHMENT_TYPE.test(type)) return undefined;
  if (isObject(source)) return imageTokens(source.data, CLAUDE);
  const tokens = dataUrlTokens(isObject(url) ? url.url : url) ?? imageTokens(result, OPENAI);
  return (isObject(url) ? url.detail : detail) === 'low' ? Math.min(tokens, LOW_DETAIL_TOKENS) : tokens;
}
