/** The paths of the pages on which a customer stops checks or declines them. */
export const WAYS_OUT =
  /^\/(stop\/[^/]+(\/all)?|(leave|unsubscribe)\/[^/]+|(status|confirm|waiting)\/[^/]+\/withdraw|invite\/[^/]+\/leave)\/?$/;
