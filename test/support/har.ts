import { pageLoadsOf } from '../../cli/check/har';
import { Archive } from '../../cli/check/har-entries';
import { bytesOf } from '../../cli/check/json-items';

export const archiveOf = (json: unknown) =>
  new Archive(bytesOf(Buffer.from(JSON.stringify(json) ?? 'null')), 'site.har');

export const readHar = (json: unknown) => pageLoadsOf(archiveOf(json)).map((load) => load.read());
