export { ThriftError } from './lib/base/errors.js';
