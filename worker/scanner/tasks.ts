import type { Task } from '../channel';
import { compiledCode } from './compile';
import { readControlFile } from './control-file';
import { readControlTag } from './control-tag';
import { buildHeaderResult } from './header-result';
import { visitHomepage } from './homepage';
import { createGet } from './http';
import type { Connect } from './link';
import { testConfinement } from './self-test';
import { scanSite } from './site/scan';
import { Session } from './site/session';
import type { Trust } from './tls';

export async function perform(task: Task, connect: Connect, trust: Trust): Promise<unknown> {
  if (task.kind === 'self_test') return testConfinement(task.port, task.files);
  if (task.kind === 'compile') return compiledCode(trust);
  if (task.kind === 'site_scan') return scanSite(task, connect, trust);
  if (task.kind === 'control_tag') return readControlTag(new Session(task, connect, trust));
  const get = createGet(connect, trust.current, task.userAgent);
  if (task.kind === 'control_file') return readControlFile(get, task.host);
  const visit = await visitHomepage(get, task.target);
  return { result: buildHeaderResult(task.target, visit, new Date()), obstacle: visit.obstacle };
}
