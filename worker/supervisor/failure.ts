import { FAILURE_CATEGORY } from '../../plugin/contract/worker-routes';

/** Ends a scan or a check without a result. The category goes into the failed receipt. */
export class RunFailure extends Error {
  readonly category: string;

  constructor(category: string) {
    super(category);
    this.category = FAILURE_CATEGORY.test(category) ? category : 'admission_response_invalid';
  }
}

export const ADMISSION_EXPIRED = 'admission_expired';
export const BUDGET_EXHAUSTED = 'admission_budget_exhausted';
export const PROTOCOL_VIOLATION = 'admission_protocol_violation';
