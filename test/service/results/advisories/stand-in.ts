import { once } from 'node:events';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { SOURCES } from '../../../../service/results/advisories/sources';
import * as given from './given';

/** The sources, on loopback. An answer is a document, its text, or a function of the response. */
export function standInSources() {
  const standIn = { answers: {}, requests: [], sources: [] };
  const server = createServer((request, response) => {
    const name = request.url.slice(1);
    standIn.requests.push({ name, authorization: request.headers.authorization });
    const answer = standIn.answers[name];
    if (typeof answer === 'function') return answer(response);
    const text = typeof answer === 'string' ? answer : JSON.stringify(answer);
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(text));
  });

  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const base = `http://127.0.0.1:${server.address().port}`;
    standIn.sources = SOURCES.map((source) => ({ ...source, url: `${base}/${source.name}` }));
  });
  afterAll(() => server.close());
  beforeEach(() => {
    standIn.requests.length = 0;
    standIn.answers = {
      'php.net': given.phpReleases(),
      'endoflife.date': given.phpSupport(),
      'wordpress.org': given.wordpressReleases(),
      wordfence: given.feed(),
      'retire.js': given.libraryList(),
      ...Object.fromEntries(
        ['drupal', 'joomla', 'typo3'].map((name) => [
          `endoflife.date-${name}`,
          given.systemSupport(name),
        ]),
      ),
    };
  });
  return standIn;
}
