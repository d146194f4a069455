import { readFileSync } from 'node:fs';
import { Installation } from '../test/lab/installation';
import { type Benchmark, percentile } from './benchmark';
import { cpuSeconds } from './load/processes';
import { reviewWith } from './load/review';
import { scanOneSite } from './load/sites';

const FINDINGS = 100;
const WORDS_A_FIELD = 40;
const SAMPLES = 5;
const ARABIC_LETTERS = 'ابجديفغهعحكلمنوثقرستضطشخذز';

/** Letter for letter, so that both texts have as many words, as long and as often repeated. */
const inArabicLetters = (text: string) =>
  text.replace(/[a-z]/gi, (letter) => ARABIC_LETTERS[parseInt(letter, 36) - 10]);

/** The service's processor time for the PDF of a report with 100 findings and 12,000 words. */
export const arabic: Benchmark = async (lab) => {
  const product = await Installation.create(lab, { settings: { profile: 'passive-site-v1' } });
  const service = await product.serve();
  const worker = await product.worker();
  const { id } = await scanOneSite(lab, product);
  await worker.stop();
  const { token } = await product.command('operators', 'add', 'bench');

  // Each sample begins at another word, so that no PDF can be one that was kept.
  const print = async (prose: string, sample: number) => {
    await reviewWith(product, id, findingsOf(prose, sample));
    const before = cpuSeconds(service.pid);
    const answer = await fetch(`${product.url}/ct-scan/v1/admin/requests/${id}/report.pdf`, {
      headers: { authorization: `Bearer ${token}` },
    });
    if (!(await answer.text()).endsWith('%%EOF\n')) throw new Error('That was no whole PDF.');
    return Math.round((cpuSeconds(service.pid) - before) * 1000);
  };
  const prose = readFileSync('LICENSE', 'utf8');
  const times = { english: [], arabic: [] };
  for (let sample = 0; sample < SAMPLES; sample += 1) {
    times.english.push(await print(prose, sample));
    times.arabic.push(await print(inArabicLetters(prose), sample));
  }
  await product.stop();
  console.error(`  English ${times.english.join(', ')} ms; Arabic ${times.arabic.join(', ')} ms`);
  const [english, ours] = [times.english, times.arabic].map((each) => percentile(each, 50));
  return [
    { name: 'english-pdf', ours: english, peer: null, unit: 'ms of processor (median)' },
    { name: 'arabic-pdf', ours, peer: null, unit: 'ms of processor (median)' },
    {
      name: 'arabic',
      ours: Number((ours / english).toFixed(2)),
      peer: null,
      unit: 'times English',
    },
  ];
};

function findingsOf(prose: string, start: number) {
  const words = prose.trim().split(/\s+/);
  let at = start;
  const take = (length: number) =>
    Array.from({ length }, () => words[at++ % words.length]).join(' ');
  return Array.from({ length: FINDINGS }, () => ({
    title: take(6),
    severity: 'medium',
    fixer: 'host',
    evidence: take(WORDS_A_FIELD),
    why: take(WORDS_A_FIELD),
    fix: take(WORDS_A_FIELD),
  }));
}
