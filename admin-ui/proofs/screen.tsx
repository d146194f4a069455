import { Button } from '@wordpress/components';
import { useState } from '@wordpress/element';
import { __, _n, sprintf } from '@wordpress/i18n';
import type { ReactElement } from 'react';
import type { PendingProof, ProofFilter } from '../../plugin/contract/admin/proofs';
import { LIVE, useAnswer } from '../api/use-answer';
import { InlineSelect } from '../parts/inline-select';
import { ScreenHeader } from '../parts/layout';
import { Link } from '../parts/link';
import { Pager } from '../parts/pager';
import { SelectionBar } from '../parts/selection';
import { Banner, Empty, SteadyList } from '../parts/states';
import { Table } from '../parts/table';
import { SearchField } from '../parts/typed-filter';
import { navigate, oneOf, useParams } from '../shell/location';
import { may } from '../shell/session';
import { formatNumber } from '../wording/format';
import { columnsFor } from './columns';
import { LeftOutSites, type Omitted } from './left-out';
import { type Asked, LookProgress } from './looks';
import { Publishing } from './publishing';
import { ReviewDialog } from './review';

const WHILE_LOOKING = { refreshMs: 1500 };

export function ProofsScreen(): ReactElement {
  const params = useParams();
  const filter: ProofFilter = {
    search: params.search,
    source: oneOf(['invitation', 'form'] as const, params.source),
  };
  const [asked, setAsked] = useState<Asked>();
  const [omitted, setOmitted] = useState<Omitted>();
  const page = useAnswer(
    'listProofs',
    { ...filter, cursor: params.cursor },
    asked ? WHILE_LOOKING : LIVE,
  );
  const { items = [], count = 0, from_form = 0 } = page.data ?? {};

  const mayReview = may('reviewSites');
  const [ticked, setTicked] = useState<number[]>([]);
  const [reviewing, setReviewing] = useState<PendingProof[]>();
  const eligible = items.map(({ id }) => id);
  const oneByOne = items.filter(({ source }) => source === 'form').map(({ id }) => id);
  const selected = items.filter(({ id }) => ticked.includes(id));

  function change(changes: ProofFilter): void {
    setAsked(undefined);
    navigate({ view: 'proofs', ...filter, ...changes }, { replace: 'search' in changes });
  }

  return (
    <>
      <ScreenHeader
        title={__('Proofs', 'ct-scan')}
        detail={__(
          'These sites are signed for, and get no check until control of them is proven.',
          'ct-scan',
        )}
      />
      {from_form > 0 && <FromForm count={from_form} />}
      {count > 0 && (
        <Publishing
          choice={{ ...filter, also: oneByOne.filter((id) => ticked.includes(id)) }}
          count={count}
          invited={count - from_form}
          onReview={setReviewing}
          onLeftOut={setOmitted}
          onAsked={(next) => {
            setAsked(next);
            page.reload();
          }}
        />
      )}
      {page.data && <LookProgress asked={asked} counts={page.data} />}
      {omitted && <LeftOutSites {...omitted} onDismiss={() => setOmitted(undefined)} />}
      <div className="ct-table">
        <div className="ct-toolbar">
          <SearchField
            label={__('Search by site or email', 'ct-scan')}
            value={filter.search}
            onChange={(search) => change({ search })}
          />
          <InlineSelect
            label={__('Signed', 'ct-scan')}
            options={[
              [undefined, __('Anywhere', 'ct-scan')],
              ['invitation', __('By invitation', 'ct-scan')],
              ['form', __('On the public form', 'ct-scan')],
            ]}
            value={filter.source}
            onChange={(source) => change({ source })}
          />
        </div>
        <SteadyList answer={page}>
          {({ items: rows }) =>
            rows.length === 0 ? (
              <NoProofs isNarrowed={Boolean(filter.search ?? filter.source ?? params.cursor)} />
            ) : (
              <Table
                label={__('Pending proofs', 'ct-scan')}
                columns={columnsFor({ eligible, oneByOne, ticked, onChange: setTicked })}
                rows={rows}
                keyOf={({ id }) => id}
              />
            )
          }
        </SteadyList>
        <Pager next={page.data?.next_cursor}>
          {page.data &&
            sprintf(
              /* translators: %s: a number of proofs. */
              _n('%s pending proof', '%s pending proofs', count, 'ct-scan'),
              formatNumber(count),
            )}
        </Pager>
        <SelectionBar count={selected.length} onClear={() => setTicked([])}>
          {mayReview && (
            <Button
              variant="primary"
              size="compact"
              onClick={() => {
                setOmitted(undefined);
                setReviewing(selected);
              }}
            >
              {__('Review authority', 'ct-scan')}
            </Button>
          )}
        </SelectionBar>
      </div>
      {reviewing && (
        <ReviewDialog
          proofs={reviewing}
          onClose={() => setReviewing(undefined)}
          onDone={(sites) => {
            if (sites.length > 0) setOmitted({ title: __('Not authorized', 'ct-scan'), sites });
            setAsked(undefined);
            setTicked([]);
            page.reload();
          }}
        />
      )}
    </>
  );
}

function FromForm({ count }: { count: number }): ReactElement {
  return (
    <Banner tone="info">
      {sprintf(
        /* translators: %s: a number of sites. */
        _n(
          '%s site was signed for on the public form, where anybody can name any site. Exports and reviews leave it out unless you tick it below. Do that only if you know its signer.',
          '%s sites were signed for on the public form, where anybody can name any site. Exports and reviews leave out each that you do not tick below. Tick only signers whom you know.',
          count,
          'ct-scan',
        ),
        formatNumber(count),
      )}
    </Banner>
  );
}

function NoProofs({ isNarrowed }: { isNarrowed: boolean }): ReactElement {
  return isNarrowed ? (
    <Empty title={__('No pending proof matches', 'ct-scan')}>
      <Link to={{ view: 'proofs' }}>{__('Clear the search and filters', 'ct-scan')}</Link>
    </Empty>
  ) : (
    <Empty title={__('No proof is pending', 'ct-scan')}>
      <p>
        {__('A site appears here once its owner has signed, or when its checks pause.', 'ct-scan')}
      </p>
    </Empty>
  );
}
