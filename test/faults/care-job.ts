import { mkdirSync, writeFileSync } from 'node:fs';
import { DEFACED } from '../lab/broken-sites';
import { isOpen } from '../lab/installation';
import { AGENCY, FURTHER_CHECKS, toldOfSites } from './alert-invariants';
import type { Deployment } from './deployment';
import { Job, type Promises } from './workload';

/** An alert may be lost to a fault, or wait because too many have left. */
const ALERT_MS = 12_000;
/** Longer than any alert waits for others to join it. */
const GATHERED_MS = 600_000;

export const SOUND = '<!doctype html><title>Bakery</title><p>Fresh bread every morning.';

export function setHomepage({ lab }: Deployment, host: string, html: string): void {
  mkdirSync(`${lab.folder}/sites/${host}`, { recursive: true });
  writeFileSync(`${lab.folder}/sites/${host}/index.html`, html);
}

/** Presses Check now twice at once, which the relay gives to two nodes. Gives the statuses. */
export async function checkNow(deployment: Deployment, owner: Promises): Promise<number[]> {
  const press = async () => {
    const { status, text } = await deployment.answerTo('/site/recheck', { site: owner.host });
    if (status === 200 && JSON.parse(text).started)
      owner.furtherChecks = (owner.furtherChecks ?? 0) + 1;
    return status;
  };
  return Promise.all([press(), press()]);
}

/** A client in care whose site is defaced. Staff check it again and again, before and after the repair. */
export class CareJob extends Job {
  protected async act(): Promise<void> {
    const { promises, deployment, random } = this;
    const host = promises.host.replace('hops', 'plain');
    Object.assign(promises, { host, standing: true, isInCare: true });
    setHomepage(deployment, host, DEFACED);

    const id = await this.sign(true, 'site-care-v1');
    await this.prove(id, await this.confirm(id));
    const stop = await this.mailedLink('stop', id);
    // One that is never repaired must never be called over.
    const repairAfter = random.pick([0, 1, Infinity]);
    let told: Promise<void>;
    // One more than was signed for.
    for (let asked = 0; asked <= FURTHER_CHECKS; asked += 1) {
      await this.untilFound((all) => all.slice(-1).find((latest) => !isOpen(latest)));
      // It is awaited while the next check runs. A rewound job ends at its next step.
      if (asked === 0 || asked === repairAfter + 1)
        told = this.awaitAlert(asked > 0).catch(() => undefined);
      if (asked === repairAfter) {
        await told;
        promises.repairedAt = Date.now();
        setHomepage(deployment, host, SOUND);
      }
      await this.persist(() => checkNow(deployment, promises));
    }
    await told;
    await this.pressStop(stop);
    const statuses = await this.persist(() => checkNow(deployment, promises));
    if (statuses.includes(200)) throw new Error('Check now was granted after the Stop.');
  }

  /** Otherwise the story would often end before the agency hears of it. */
  private awaitAlert(isOver: boolean): Promise<void> {
    const { deployment, promises } = this;
    const patientUntil = performance.now() + ALERT_MS;
    return this.persist(async () => {
      const isTold = toldOfSites(deployment.lab.mail.mailTo(AGENCY)).some(
        (told) => told.host === promises.host && told.isOver === isOver,
      );
      if (isTold || performance.now() > patientUntil) return;
      const waiting = await deployment.query(
        "select id from alerts where batch is null and kind in ('raised', 'over') and due_at = created_at",
      );
      for (const { id } of waiting)
        await deployment.query(
          'update alerts set due_at = created_at - ? where id = ?',
          GATHERED_MS,
          id,
        );
      throw new Error('The alert has not arrived.');
    });
  }
}
