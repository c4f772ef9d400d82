import { expect } from 'chai';
import { contentTokens } from '../../src/lib/proxy/trim/measure.js';

const hex = (number, bytes) => number.toString(16).padStart(2 * bytes, '0');
const base64 = (digits) => Buffer.from(digits, 'hex').toString('base64');
const png = (width, height) => base64(`89504e470d0a1a0a0000000d49484452${hex(width, 4)}${hex(height, 4)}0802000000`);
const jpeg = (width, height) =>
  base64(`ffd8ffe1ea60${'00'.repeat(59_998)}ffc0001108${hex(height, 2)}${hex(width, 2)}03012200021101031101`);

const claude = (data) => contentTokens({ type: 'image', source: { type: 'base64', media_type: 'image/png', data } });

describe("an image's tokens", () => {
  it('are bounded for OpenAI too, and few at low detail', () => {
    const url = `data:image/png;base64,${png(8000, 6000)}`;
    const blocks = [{ image_url: url }, { image_url: url, detail: 'low' }, { image_url: { url, detail: 'low' } }];
    expect(blocks.map((block) => contentTokens({ type: 'input_image', ...block }))).to.deep.equal([10_000, 256, 256]);
  });

  it("follow its size, up to Claude's limit", () => {
    expect([png(28, 28), png(1920, 1080), jpeg(1920, 1080), png(8000, 8000)].map(claude)).to.deep.equal([
      1, 2691, 2691, 4784,
    ]);
  });

  it("follow OpenAI's larger patches, in each of its forms", () => {
    const url = `data:image/png;base64,${png(1920, 1080)}`;
    const blocks = [
      { type: 'image_url', image_url: { url } },
      { type: 'input_image', image_url: url },
      { type: 'computer_screenshot', image_url: url },
      { type: 'image_generation_call', result: png(1920, 1080) },
    ];
    expect(blocks.map(contentTokens)).to.deep.equal([2040, 2040, 2040, 2040]);
  });

  it('are a flat guess where the size does not show', () => {
    const damaged = [png(9, 9).slice(0, 16), jpeg(9, 9).slice(0, 99), png(0, 0), 'QUJD', undefined];
    expect(damaged.map(claude)).to.deep.equal([1000, 1000, 1000, 1000, 1000]);
    expect(contentTokens({ type: 'input_image', image_url: 'https://example.invalid/a.png' })).to.equal(1000);
  });
});
