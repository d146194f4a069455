import { DAY_MS } from '../day';
import type { CheckOutcome } from './check';
import type { Host } from './hosts';

export function checkCertificate({ tls }: Host): CheckOutcome {
  if (tls?.issuerLeftOut) return { reason: 'chain_incomplete' };
  if (tls?.fault) {
    const { fault, validFrom: from, validTo: to } = tls;
    const hasDates = fault === 'expired' && from !== null && to !== null;
    const dates = hasDates && { notes: ['certificate_dates'], from, to };
    return { severity: 'high', evidence: { code: `certificate_${fault}`, ...dates } };
  }
  return tls?.protocol ? 'passed' : { reason: 'tls_not_seen' };
}

/** Browsers mend such a chain, so their visitors may see nothing wrong. */
export function checkCertificateChain({ tls }: Host): CheckOutcome | null {
  if (!tls?.issuerLeftOut) return null;
  return {
    severity: 'medium',
    evidence: { code: 'issuer_left_out' },
  };
}

export function checkCertificateExpiry({ tls }: Host, asOf: Date): CheckOutcome {
  if (tls?.fault && !tls.issuerLeftOut) return { reason: 'certificate_invalid' };
  const end = Date.parse(tls?.validTo ?? '');
  const lifetime = end - Date.parse(tls?.validFrom ?? '');
  if (Number.isNaN(lifetime)) return { reason: 'tls_not_seen' };

  // Automatic renewal comes with a third of the lifetime left. At a sixth, it has been missed.
  const notice = Math.min(lifetime / 6, 30 * DAY_MS);
  const left = end - asOf.getTime();
  if (left >= notice) return 'passed';
  return {
    severity: left < notice / 4 ? 'high' : 'medium',
    evidence: {
      code: 'certificate_ends',
      end: new Date(end).toISOString(),
      left: days(left),
      lifetime: days(lifetime),
    },
  };
}

export function checkTlsVersion({ tls }: Host): CheckOutcome {
  if (!tls?.protocol) return { reason: 'tls_not_seen' };
  if (!/^(SSLv\d|TLSv1(\.[01])?)$/.test(tls.protocol)) return 'passed';
  return {
    severity: 'high',
    evidence: { code: 'tls_version', protocol: tls.protocol },
  };
}

function days(ms: number): number {
  return Math.max(0, Math.floor(ms / DAY_MS));
}
