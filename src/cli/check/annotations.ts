// GitHub Actions' workflow commands, which put a finding beside its line in a pull request.
import type { Finding } from '../../lib/check/report.js';
import { printable } from '../../lib/text/display.js';

const data = (text: string): string => printable(text).replaceAll('##[', '## [').replace(/[%\n]/g, encodeURIComponent);
const property = (text: string): string => data(text).replace(/[:,]/g, encodeURIComponent);

export function annotationOf({ severity, path, line, kind, message, fix }: Finding): string {
  return `::${severity} file=${property(path)},line=${line},title=thrift check (${kind})::${data(`${message}\nFix: ${fix}`)}`;
}
