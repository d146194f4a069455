import type { Profile } from '../../../plugin/contract/profiles';
import { WorkerCallRefusal } from '../../../plugin/contract/refusals';
import type { Lookup } from '../../../plugin/contract/worker-routes';
import { eventsOf, type RequestEvent } from '../requests/events';
import type { LockedRequest } from '../requests/locked-request';

/** The questions and the registries' addresses that were admitted, in order. */
export function lookupsIn(events: RequestEvent[]): { questions: string[]; registry: string[] } {
  const details = events
    .filter(({ kind }) => kind === 'lookup_admitted')
    .map(({ detail }) => detail);
  return {
    questions: details.flatMap(({ questions }) => (questions ? String(questions).split(', ') : [])),
    registry: details.flatMap(({ registry }) => (registry ? String(registry) : [])),
  };
}

/** Records a lookup that the profile has room for, and gives how many there have been with it. */
export async function spendOnLookup(
  request: LockedRequest,
  lookup: Lookup,
  { lookups: limits }: Profile,
): Promise<number> {
  const { questions, registry } = lookupsIn(await eventsOf(request.tx.db, request.row.id));
  if ('questions' in lookup) questions.push(...lookup.questions);
  else registry.push(lookup.registry);
  if (
    !limits ||
    questions.length > limits.dnsQuestions ||
    registry.length > limits.registryRequests
  )
    throw new WorkerCallRefusal('budget_exhausted');
  await request.record(
    'lookup_admitted',
    'questions' in lookup ? { questions: lookup.questions.join(', ') } : lookup,
  );
  return questions.length + registry.length;
}
