import { latestDigest } from '../../service/results/news/rows';
import { makeDigest } from '../../service/results/news/send';
import type { TestService } from './service';

/** Makes the next digest and lets its mail leave. The service needs an `operator_email`. */
export async function sendDigest(s: TestService) {
  const made = await makeDigest(s.ctx, await latestDigest(s.db));
  await s.service.tasks.run('mail');
  return made!;
}

/** Sends the next digest, and gives each piece of its news as "kind id". */
export async function nextNews(s: TestService) {
  const { items } = await sendDigest(s);
  return items.flatMap(({ news }) => news.map(({ kind, id }) => `${kind} ${id ?? ''}`.trim()));
}
