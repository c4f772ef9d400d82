export interface ParsedLine<Entry> {
  entries: Entry[];
  /** What could not be read. */
  rejects: string[];
}

/** thrift-memory 0.0.7 appends without checking for a torn line, so a bad line may still hold whole entries. */
export function parseEntries<Entry>(
  line: string,
  parse: (json: string) => Entry | undefined,
  entryStart: RegExp,
): ParsedLine<Entry> {
  const json = line.trim();
  if (json === '') return { entries: [], rejects: [] };
  const whole = parse(json);
  if (whole) return { entries: [whole], rejects: [] };

  const parsed: ParsedLine<Entry> = { entries: [], rejects: [] };
  for (const fragment of json.split(entryStart)) {
    const entry = parse(fragment);
    if (entry) parsed.entries.push(entry);
    else parsed.rejects.push(fragment);
  }
  return parsed;
}
