import { worstFirst } from '../core/assessment';
import { type Evidence, withTexts } from '../core/findings/evidence';
import { assessPhp, phpCandidates } from '../core/php-verdict';
import type { Marks } from '../core/troubles/marks';
import type { SiteResult } from '../plugin/contract/site-result';
import { SITE_RESULT_LIMITS as LIMITS } from '../plugin/contract/site-result-limits';
import { tidy } from './tidy';

/** All evidence together. JSON can double it, and the other fields need room too. */
const EVIDENCE_BYTES = LIMITS.bytes / 8;

/** Brings a site's own text within the contract's limits, and makes it safe to print. */
export function fitSiteResult(result: SiteResult): SiteResult {
  const { php, software, findings, platform, marks } = result.assessment;
  const server = tidy(result.server, LIMITS.text);
  const poweredBy = tidy(result.powered_by, LIMITS.text);
  const kept = assessPhp(
    phpCandidates([
      ['server', server],
      ['x-powered-by', poweredBy],
    ]),
  );
  const worst = [...findings].sort(worstFirst).slice(0, LIMITS.items);
  const evidenceBytes = EVIDENCE_BYTES / worst.length;

  return {
    ...result,
    server,
    powered_by: poweredBy,
    assessment: {
      ...result.assessment,
      ...(marks && { marks: fitMarks(marks) }),
      php: {
        // A verdict stands only with the headers that show it.
        verdict: kept.verdict === php.verdict ? php.verdict : 'unknown',
        version: php.version && name(php.version),
      },
      software: software.slice(0, LIMITS.items).map((seen) => ({
        ...seen,
        name: name(seen.name),
        version: seen.version && name(seen.version),
      })),
      findings: worst.map((finding) => ({
        ...finding,
        evidence: fitEvidence(finding.evidence, evidenceBytes),
        ...(finding.subject !== undefined && { subject: name(finding.subject) }),
      })),
      platform: { ...platform, cdn: platform.cdn && name(platform.cdn) },
    },
  };
}

function fitMarks({ system, themes, title, language, links }: Marks): Marks {
  return {
    system: name(system),
    themes: themes.map(name),
    title: tidy(title, LIMITS.text),
    language: name(language),
    links: links.map(name),
  };
}

/** Its texts share the room equally. */
export function fitEvidence(evidence: Evidence, bytes = EVIDENCE_BYTES): Evidence {
  const texts = Object.values(evidence).flat().length;
  return withTexts(evidence, (text) =>
    tidy(text, Math.min(LIMITS.text, Math.floor(bytes / texts))),
  );
}

function name(text: string): string {
  return tidy(text, LIMITS.name);
}
