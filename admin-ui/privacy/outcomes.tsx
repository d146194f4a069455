import { Button } from '@wordpress/components';
import { __, sprintf } from '@wordpress/i18n';
import type { ReactElement, ReactNode } from 'react';
import type {
  Applied,
  ErasurePlan,
  ErasurePreview,
  ErasureReceipt,
  PlannedTable,
  ProviderAnswer,
  SubjectExport,
} from '../../plugin/contract/privacy';
import { Badge } from '../parts/badge';
import { Facts, Panel } from '../parts/layout';
import { RequestLink } from '../parts/link';
import { Banner } from '../parts/states';
import { counted, formatTime } from '../wording/format';
import type { Status } from '../wording/labels';
import { ACTION_LABELS, DONE_LABELS, OF_LABELS, PROVIDER_ERROR_LABELS } from './labels';

const NOTHING = __('ct-scan holds nothing under this address.', 'ct-scan');

function Section({ title, items }: { title: string; items: ReactElement[] }): ReactNode {
  if (items.length === 0) return null;
  return (
    <>
      <h3>{title}</h3>
      <ul className="ct-list ct-fates">{items}</ul>
    </>
  );
}

function Item(props: { status: Status; note?: ReactNode; children: ReactNode }): ReactElement {
  return (
    <li>
      <Badge {...props.status} />
      <div>
        {props.children}
        {props.note && <div className="ct-muted">{props.note}</div>}
      </div>
    </li>
  );
}

function Providers<Part>({
  answers,
  show,
}: {
  answers: ProviderAnswer<Part>[];
  show: (part: Part) => { name: string; status: Status; note?: ReactNode };
}): ReactNode {
  const items = answers.flatMap((answer) => {
    const { provider } = answer;
    const alone = (status: Status, note?: string): ReactElement => (
      <Item key={provider} status={status} note={note}>
        {provider}
      </Item>
    );
    if (answer.status === 'failed')
      return alone(
        { label: __('No answer', 'ct-scan'), tone: 'warning' },
        PROVIDER_ERROR_LABELS[answer.error],
      );
    if (answer.sections.length === 0)
      return alone({ label: __('Nothing', 'ct-scan'), tone: 'neutral' });
    return answer.sections.map(show).map(({ name, ...item }, index) => (
      <Item key={`${provider} ${index}`} {...item}>
        {provider}: <bdi>{name}</bdi>
      </Item>
    ));
  });
  return <Section title={__('Other systems', 'ct-scan')} items={items} />;
}

export function Exported({ data }: { data: SubjectExport }): ReactElement {
  const tables = data.tables.filter(({ rows }) => rows.length > 0);
  const saved: Status = { label: __('Saved', 'ct-scan'), tone: 'good' };
  const cut: Status = { label: __('Cut short', 'ct-scan'), tone: 'warning' };
  return (
    <Panel title={__('Export', 'ct-scan')}>
      {!data.complete && (
        <Banner tone="warning">
          {__('The file is incomplete. Export again when every system answers.', 'ct-scan')}
        </Banner>
      )}
      <p>
        {tables.length === 0
          ? NOTHING
          : __('Read the file before you pass it on: it includes your staff’s notes.', 'ct-scan')}
      </p>
      <Section
        title={__('In ct-scan', 'ct-scan')}
        items={tables.map(({ title, rows, truncated }, index) => (
          <Item key={index} status={truncated ? cut : saved}>
            {counted(title, rows.length)}
          </Item>
        ))}
      />
      <Providers answers={data.providers} show={({ name }) => ({ name, status: saved })} />
    </Panel>
  );
}

type Fate = Pick<PlannedTable, 'action' | 'reason'> & { names: string[] };

/** Tables that fare alike share a line, so that each reason is given once. */
function byFate(tables: PlannedTable[]): Fate[] {
  const fates = new Map<string, Fate>();
  for (const { title, of, action, rows, reason } of tables) {
    const key = `${action} ${reason ?? ''}`;
    const fate = fates.get(key) ?? { action, reason, names: [] };
    fate.names.push(counted(of ? `${title}, ${OF_LABELS[of]}` : title, rows));
    fates.set(key, fate);
  }
  return [...fates.values()].sort((a, b) => a.action.localeCompare(b.action));
}

function keptUntil(held: string | null, last: string | null): string {
  const shown = last ? formatTime(last) : __('no date yet', 'ct-scan');
  if (held === null || held === last) return shown;
  /* translators: 1: a date, 2: a later date. */
  return sprintf(
    __('All of it until %1$s. Then only the signed record, until %2$s', 'ct-scan'),
    formatTime(held),
    shown,
  );
}

function Plan({ plan, labels }: { plan: ErasurePlan; labels: typeof DONE_LABELS }): ReactElement {
  const tables = plan.tables.filter(({ rows }) => rows > 0);
  if (tables.length === 0) return <p>{NOTHING}</p>;
  const { total, stopped, deleted } = plan.requests;
  return (
    <>
      <Facts
        facts={[
          [__('Address', 'ct-scan'), <bdi>{plan.subject}</bdi>],
          [__('Requests', 'ct-scan'), total],
          [__('Of them stopped', 'ct-scan'), stopped || null],
          [__('Of them deleted', 'ct-scan'), deleted || null],
        ]}
      />
      <Section
        title={__('In ct-scan', 'ct-scan')}
        items={byFate(tables).map(({ action, reason, names }, index) => (
          <Item key={index} status={labels[action]} note={reason}>
            {names.join(' · ')}
          </Item>
        ))}
      />
      <Section
        title={__('What stays, and until when', 'ct-scan')}
        items={plan.kept.map(({ id, target, as, reason, held_until, until }) => (
          <Item
            key={id}
            status={
              as === 'held'
                ? { label: __('On hold', 'ct-scan'), tone: 'warning' }
                : { label: __('Evidence', 'ct-scan'), tone: 'neutral' }
            }
            note={reason}
          >
            <RequestLink id={id} target={target} /> · {keptUntil(held_until, until)}
          </Item>
        ))}
      />
    </>
  );
}

export function Preview({
  data,
  onErase,
  onPreview,
}: {
  data: ErasurePreview;
  onErase: () => void;
  onPreview: (address: string) => void;
}): ReactElement {
  return (
    <Panel title={__('What erasure would do', 'ct-scan')}>
      <Plan plan={data} labels={ACTION_LABELS} />
      <Providers
        answers={data.providers}
        show={({ name, action, reason }) => ({ name, status: ACTION_LABELS[action], note: reason })}
      />
      {data.other_spellings.length > 0 && (
        <Banner tone="info">
          {__('These addresses reach the same inbox. Each is erased separately:', 'ct-scan')}
          <div className="ct-row">
            {data.other_spellings.map((address) => (
              <Button key={address} variant="link" onClick={() => onPreview(address)}>
                {address}
              </Button>
            ))}
          </div>
        </Banner>
      )}
      <div className="ct-row">
        <Button variant="primary" isDestructive onClick={onErase}>
          {__('Erase…', 'ct-scan')}
        </Button>
        <span className="ct-muted">
          {__('Nothing has been changed yet. This preview is good for 15 minutes.', 'ct-scan')}
        </span>
      </div>
    </Panel>
  );
}

function appliedItem(applied: Applied): ReactElement {
  const { provider } = applied;
  if (applied.status === 'applied') {
    return (
      <Item key={provider} status={{ label: __('Done', 'ct-scan'), tone: 'good' }}>
        {provider}
      </Item>
    );
  }
  const note = applied.waiting_for
    ? /* translators: %s: the name of another system. */
      sprintf(__('It holds the account, so it goes after %s.', 'ct-scan'), applied.waiting_for)
    : PROVIDER_ERROR_LABELS[applied.error];
  return (
    <Item key={provider} status={{ label: __('Pending', 'ct-scan'), tone: 'warning' }} note={note}>
      {provider}
    </Item>
  );
}

export function Receipt({ data }: { data: ErasureReceipt }): ReactElement {
  return (
    <Panel title={__('What erasure did', 'ct-scan')}>
      {!data.complete && (
        <Banner tone="warning">
          {__('Not every other system has erased yet. The service keeps asking.', 'ct-scan')}
        </Banner>
      )}
      <Plan plan={data} labels={DONE_LABELS} />
      <Section title={__('Other systems', 'ct-scan')} items={data.providers.map(appliedItem)} />
      <Facts facts={[[__('Reference', 'ct-scan'), <code>{data.request_id}</code>]]} />
    </Panel>
  );
}
