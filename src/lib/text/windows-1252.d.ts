// The package's own types are not in its exports.
declare module 'windows-1252' {
  export function decode(bytes: Buffer): string;
  export function encode(text: string, options: { mode: 'replacement' }): Uint16Array;
}
