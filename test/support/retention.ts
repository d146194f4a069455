import { runRetention } from '../../service/compliance/retention/run';
import type { TestService } from './service';

/** One run of retention. It passes over a locked request, so the mail under way leaves first. */
export async function applyRetention(s: TestService, options = {}) {
  await s.service.tasks.run('mail');
  return (await runRetention(s.ctx, options))!;
}
