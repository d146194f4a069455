import { SHIPPED_RULES } from '../../core/policy';
import { changePolicy } from '../../service/results/policy/manage';
import type { TestService } from './service';

/** Every finding has its check's own severity, so that a page without headers has some to act on. */
export function givenOwnRatings({ ctx }: Pick<TestService, 'ctx'>) {
  return changePolicy(ctx, { checks: [...SHIPPED_RULES.keys()], rating: 'own' }, 'Sam');
}
