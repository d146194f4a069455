import { sayMonths } from '../pages/form-repeat';
import type { Say } from '../wording/wording';
import type { InvitedSite } from './rows';

export function sayHosts(say: Say, [host = '', ...others]: string[]): string {
  return others.length === 0 ? host : say('invite.hosts', { host, count: others.length });
}

export function sayTerm(say: Say, { frequency, months }: InvitedSite): string {
  return say('invite.term', {
    often: say(`form.repeat_${frequency}`),
    length: sayMonths(say, months),
  });
}
