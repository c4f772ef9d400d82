export const reply = (tokens, model = 'claude-sonnet-4-5', fields = {}) => ({
  type: 'assistant',
  message: { model, usage: { input_tokens: 1, cache_read_input_tokens: tokens - 1, output_tokens: 900 } },
  ...fields,
});

export const COMPACTION = { type: 'system', subtype: 'compact_boundary' };

export const asLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
