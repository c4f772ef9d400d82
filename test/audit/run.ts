import { auditProject } from '../../src/lib/audit/audit.js';
import { layOut } from '../clients/lay-out.js';

export function auditOf(layout, options = {}) {
  return auditProject({ ...layOut(layout).place, ...options });
}

export const clientOf = (report, id) => report.clients.find((client) => client.id === id);

export function pathsOf(report, id, load) {
  return clientOf(report, id)
    .files.filter((file) => file.load === load)
    .map((file) => file.path);
}

export const agent = (name, fields = '') =>
  `---\nname: ${name}\ndescription: Checks things.\n${fields}\n---\nA prompt.`;
