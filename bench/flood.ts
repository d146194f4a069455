import { setTimeout as sleep } from 'node:timers/promises';
import { hiddenFieldsOf } from '../cli/demo/visitor';
import { inParallel } from '../test/lab/in-parallel';
import { Installation } from '../test/lab/installation';
import type { Benchmark } from './benchmark';
import { limited, underLoad } from './load/watch';

const SIGNINGS = 3000;
const ADDRESSES = 50;
const AT_ONCE = 16;
/** A real visitor comes after so many junk signings, and a customer confirms. */
const REAL_EVERY = 500;
/** About what a provider takes for a mail. */
const MAIL_SERVER_MS = 200;
const LONGEST_DELAY_MS = 5000;
const OPERATOR = 'team@example.org';

/** 3,000 junk signings from 50 addresses, with the default limits, while real people sign and confirm. */
export const flood: Benchmark = async (lab) => {
  const product = await Installation.create(lab, {
    settings: { client_hourly_limit: 60, trusted_proxies: 'loopback', operator_email: OPERATOR },
  });
  const { pid } = await product.serve();
  const post = (path: string, fields: Record<string, string>, address: string) =>
    fetch(new URL(path, product.url), {
      method: 'POST',
      headers: { 'x-forwarded-for': address },
      body: new URLSearchParams(fields),
      redirect: 'manual',
    });
  const sign = async (name: string, address: string) => {
    const details = { website: `${name}.example.com`, name: 'Pat', email: `${name}@example.net` };
    const html = await (await post('/', details, address)).text();
    const fields = { ...hiddenFieldsOf({ url: '', html }), signature: 'Pat', accept: 'yes' };
    const answer = await post('/sign', fields, address);
    if (answer.status !== 303) throw new Error(`${name} was answered with ${answer.status}.`);
  };

  const delays = { newcomer: [] as number[], customer: [] as number[] };
  const realPerson = async (n: number) => {
    const [email, address] = [`real-${n}@example.net`, `198.51.100.${n}`];
    await sign(`real-${n}`, address);
    const signedAt = performance.now();
    const { text } = await lab.mail.waitForMail(email, () => true);
    const confirmedAt = performance.now();
    delays.newcomer.push(confirmedAt - signedAt);
    await (await post(/\/confirm\/\w+/.exec(text)[0], {}, address)).text();
    await lab.mail.waitForMail(email, (mail) => mail.text.includes('/status/'));
    delays.customer.push(performance.now() - confirmedAt);
  };

  lab.mail.beforeAnswering = () => sleep(MAIL_SERVER_MS);
  const figures = await underLoad('flood', { url: product.url, pid }, async () => {
    const people: Promise<void>[] = [];
    await inParallel([...Array(SIGNINGS).keys()], AT_ONCE, (n) => {
      // The first comes while the mail to strangers is at its thickest.
      if (n % REAL_EVERY === 200) people.push(realPerson(people.length + 1));
      return sign(`junk-${n}`, `192.0.2.${(n % ADDRESSES) + 1}`);
    });
    await Promise.all(people);
    await lab.mail.waitForMail(OPERATOR, ({ subject }) => subject.includes('flooded'));
  });
  lab.mail.beforeAnswering = undefined;
  await product.stop();

  const strangers = lab.mail.received.filter(({ recipients }) => /^junk-/.test(recipients[0]));
  const newcomer = Math.ceil(Math.max(...delays.newcomer));
  return [
    ...figures,
    limited('flood-customer-mail', Math.max(...delays.customer), LONGEST_DELAY_MS, 'ms'),
    { name: 'flood-newcomer-mail', ours: newcomer, peer: null, unit: 'ms (worst)' },
    limited('flood-strangers', strangers.length, 300, 'mails'),
  ];
};
