/** A problem the user can fix. Anything else that is thrown is a bug in Thrift. */
export class ThriftError extends Error {
  override readonly name = 'ThriftError';

  /** @param code stable and snake_case, for programs. `message` names the cause and the next step. */
  constructor(
    readonly code: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function errorCode(error: unknown): string | undefined {
  const code: unknown = (error as { code?: unknown } | null)?.code;
  return typeof code === 'string' ? code : undefined;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const NO_ROOM = 'Free some space and try again.';
const NO_ACCESS = 'Check its owner and permissions.';
const FILE_FAULTS: Readonly<Record<string, string>> = {
  ENOSPC: `the disk is full. ${NO_ROOM}`,
  EDQUOT: `the disk quota is used up. ${NO_ROOM}`,
  EFBIG: `the file has reached a size limit. ${NO_ROOM}`,
  EACCES: `permission denied. ${NO_ACCESS}`,
  EPERM: `permission denied. ${NO_ACCESS} On Windows, close any program that has it open.`,
  EBUSY: 'another program has it open. Close that program and try again.',
  EROFS: 'the file system is read-only. Choose a writable place.',
  EISDIR: 'it is a folder. Name a file instead.',
  ENOTDIR: 'part of the path is a file, not a folder. Check the path.',
  EEXIST: 'part of the path is a file, not a folder. Check the path.',
  ENOENT: 'it does not exist. Check the path.',
  ELOOP: 'its links form a loop. Remove or repair the link.',
};

/** Turns a failed file operation into an error that names the file, the cause and the next step. */
export function fileError(action: 'read' | 'write', file: string, cause: unknown): ThriftError {
  if (cause instanceof ThriftError) return cause;
  const fault = FILE_FAULTS[errorCode(cause) ?? ''] ?? errorMessage(cause);
  return new ThriftError(`${action}_failed`, `Cannot ${action} ${file}: ${fault}`, { cause });
}
