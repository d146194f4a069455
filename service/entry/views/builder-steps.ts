import type { Say } from '../../platform/language/wording';

/** Where each site builder takes a tag. The pages and the mail give the same steps. */
export function builderSteps(say: Say): [builder: string, steps: string][] {
  return [
    ['Wix', say('proof.tag_on_wix')],
    ['Squarespace', say('proof.tag_on_squarespace')],
    ['Shopify', say('proof.tag_on_shopify')],
  ];
}
