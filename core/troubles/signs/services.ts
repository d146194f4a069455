import entities from 'third-party-web/dist/entities-nostats.json';
import { registeredDomain } from '../../target';

/** Widely used, but missing from third-party-web, which lists what pages load and not what they link to. */
const OTHER_SERVICES =
  'x.com t.me wa.me whatsapp.com threads.net threads.com bsky.app discord.gg discord.com xing.com ' +
  'youtu.be goo.gl g.page apple.com microsoft.com mozilla.org opera.com wikipedia.org wordpress.org ' +
  'w3.org schema.org creativecommons.org europa.eu browsehappy.com google.com paypal.com twitter.com redditmedia.com ' +
  'adtrafficquality.google permutive.app privacy-mgmt.com baidu.com typeform.com content.googleapis.com';
/** Publishers pay for these to get past advertisement blockers, which is why they come in disguise. */
const AD_RECOVERY = 'html-load.com html-load.cc content-loader.com error-report.com';
/** Listed, but whoever likes can publish there or send visitors on from there. */
const OPEN_TO_ALL =
  /(^|\.)(bit\.ly|tinyurl\.com|amazonaws\.com|windows\.net|(?<!login\.)wordpress\.com|wpengine\.com|jsdelivr\.net|unpkg\.com|\w*popads\.(net|com)|rackcdn\.com)$/;

let known: Set<string> | undefined;

/** Whether a host belongs to a well-known provider of statistics, advertising, video, payment and the like. */
export function isKnownService(host: string): boolean {
  known ??= new Set([
    ...entities.flatMap(({ domains }) => domains),
    ...`${OTHER_SERVICES} ${AD_RECOVERY}`.split(' ').map((it) => `*.${it}`),
  ]);
  if (known.has(host)) return true;
  // Under a shared suffix such as github.io, each name has another owner.
  const site = registeredDomain(host);
  if (OPEN_TO_ALL.test(host)) return false;
  for (let name = host; name.length >= site.length; name = name.slice(name.indexOf('.') + 1)) {
    if (known.has(`*.${name}`) || known.has(name)) return true;
    if (!name.includes('.')) break;
  }
  return false;
}
