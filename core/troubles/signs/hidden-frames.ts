import type { PageElement } from '../../page-content';
import type { Reading } from '../reading';
import type { PageScripts } from '../scripts/page-scripts';
import { declarationsOf, isInterface, lengthOf } from './hiding';
import { isKnownService } from './services';

const MAX_SPECK = 10;
/** What honest invisible frames are for: sharing a sign-in, a consent or an identifier between domains. */
const ERRANDS = /sync|consent|storage|topics|auth|log-?in|\bsso\b|session|cookie|bridge|id=GTM-/i;

/** The hosts of invisible frames that nothing else on the page accounts for. */
export function findHiddenFrames(reading: Reading, file?: PageScripts): string[] {
  const { outline, scripts } = reading;
  const markup = file?.written ?? [outline.content, ...scripts.written];
  const frames = markup.flatMap((content) => content.frames);
  const hosts = frames.flatMap((frame) => {
    const address = frame.attributes.get('src') ?? frame.attributes.get('data') ?? '';
    const host = frame.inert ? null : reading.hostOf(address.trim());
    if (host === null || !reading.isForeign(host) || ERRANDS.test(address)) return [];
    return isInvisible(frame, reading) && !isKnownService(host) ? host : [];
  });
  if (hosts.length === 0) return [];

  // A widget's frame comes with the widget's script, or with a link to its maker.
  const inUse = new Set(
    [
      ...outline.resources
        .filter(({ kind }) => kind !== 'embed')
        .map(({ address }) => reading.hostOf(address)),
      ...reading.links
        .filter(({ holder }) => reading.visibility.hidingOf(holder) === null)
        .map(({ host }) => host),
    ].map((host) => reading.registeredDomain(host ?? '')),
  );
  return hosts.filter((host) => !inUse.has(reading.registeredDomain(host)));
}

function isInvisible(frame: PageElement, { visibility }: Reading): boolean {
  const { attributes } = frame;
  const style = declarationsOf(attributes.get('style') ?? '');
  const [width = NaN, height = NaN] = ['width', 'height'].map((side) =>
    lengthOf(style.get(`min${side}`) ?? style.get(side) ?? attributes.get(side)),
  );
  if (width <= MAX_SPECK && height <= MAX_SPECK) return true;
  // A player, a map or a form is made to be shown: it waits for a click, or for its script to size it.
  const isForPeople = ['title', 'allowfullscreen', 'allow', 'loading'].some((it) =>
    attributes.has(it),
  );
  if (isForPeople) return false;
  if (width <= 1 || (height <= 1 && Number.isNaN(width))) return true;
  const hiding = visibility.hidingOf(frame);
  if (hiding === null || hiding.way === 'tiny_text' || hiding.by === 'guess') return false;
  const { block, way } = hiding;
  if (way === 'off_screen' && hiding.by === 'attribute') return true;
  const isRoomy = width > 100 && height > 100;
  const isNamed = block.attributes.has('class') || block.attributes.has('id');
  return block === frame ? !(isRoomy && isNamed) : !isInterface(block) && !(isRoomy && isNamed);
}
