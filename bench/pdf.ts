import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import sharp from 'sharp';
import { bridgeSignature } from '../plugin/contract/bridge';
import { randomHex, sha256 } from '../plugin/contract/hashing';
import { REVIEW_LIMITS } from '../plugin/contract/review';
import { parseKey } from '../plugin/contract/signing';
import { Installation } from '../test/lab/installation';
import type { Benchmark, Figure } from './benchmark';
import { scanOneSite } from './load/sites';
import { underLoad } from './load/watch';

const AT_ONCE = 60;

/** Sixty downloads at once of a report with all the images that it may have, by each way to its PDF. */
export const pdf: Benchmark = async (lab) => {
  const settings = { profile: 'passive-site-v1', client_hourly_limit: 1000 };
  const product = await Installation.create(lab, { settings });
  await product.start();
  const { owner, id } = await scanOneSite(lab, product);
  await product.command('review', `${id}`, await heavyReview(lab.folder), '--send');
  const link = `${(await owner.statusPage()).url}/report.pdf`;
  const { token } = await product.command('operators', 'add', 'bench');

  const bytesOf = async (answer: Response) => Buffer.from(await answer.arrayBuffer());
  const ways = {
    pdf: () => fetch(link).then(bytesOf),
    'pdf-wordpress': () => throughBridge(product, new URL(link).pathname),
    'pdf-admin': () =>
      fetch(`${product.url}/ct-scan/v1/admin/requests/${id}/report.pdf`, {
        headers: { authorization: `Bearer ${token}` },
      }).then(bytesOf),
  };
  const figures: Figure[] = [];
  for (const [name, download] of Object.entries(ways)) {
    await product.stop();
    const { pid } = await product.serve();
    const whole = async () => {
      const file = await download();
      if (!file.subarray(-6).equals(Buffer.from('%%EOF\n')))
        throw new Error(`${name} gave no whole PDF: ${file.toString('utf8', 0, 300)}`);
    };
    const load = () => Promise.all(Array.from({ length: AT_ONCE }, whole));
    figures.push(...(await underLoad(name, { url: product.url, pid }, load)));
  }
  await product.stop();
  return figures;
};

/** Noise does not compress, so each image is close to the most that a report takes of one. */
async function heavyReview(folder: string): Promise<string> {
  const raw = { width: 400, height: 320, channels: 3 } as const;
  const findings = [];
  for (let n = 0; n < REVIEW_LIMITS.images; n += 1) {
    await sharp(randomBytes(400 * 320 * 3), { raw }).toFile(`${folder}/${n}.png`);
    const why = 'Anyone who knows the address can download it. '.repeat(20);
    findings.push({ title: `Finding ${n}`, severity: 'medium', why, images: [`${n}.png`] });
  }
  writeFileSync(`${folder}/review.json`, JSON.stringify({ findings }));
  return `${folder}/review.json`;
}

/** The call that the plugin makes for a customer's page. */
async function throughBridge(product: Installation, page: string): Promise<Buffer> {
  const key = parseKey(readFileSync(`${product.home}/keys/bridge.key`, 'utf8'));
  const pages_url = 'https://agency.example/wp-admin/admin-post.php?action=ct_scan&path=';
  const body = JSON.stringify({ pages_url, method: 'GET', path: page, fields: '' });
  const call = {
    timestamp: String(Math.floor(Date.now() / 1000)),
    nonce: randomHex(32),
    method: 'POST',
    path: '/ct-scan/v1/bridge/page',
    context: Buffer.from(JSON.stringify({ user: null, visitor: '' })).toString('base64'),
    bodyDigest: sha256(body),
  };
  const headers = {
    'content-type': 'application/json',
    'x-ct-timestamp': call.timestamp,
    'x-ct-nonce': call.nonce,
    'x-ct-contract': '1',
    'x-ct-context': call.context,
    'x-ct-signature': bridgeSignature(key, call),
  };
  const answer = await fetch(product.url + call.path, { method: 'POST', headers, body });
  return Buffer.from((await answer.json()).body_base64, 'base64');
}
