import type { ReactElement, ReactNode } from 'react';
import { plural } from '../../../text/display.js';
import { emptyText, type ListName } from '../../empty.js';
import type { Page } from '../../views.js';
import { useAddress } from '../address.js';
import { Empty, Fault } from './basics.js';
import { PagedCard, usePage } from './pager.js';

interface ListCardProps<Row> {
  readonly list: ListName;
  readonly hint?: string;
  readonly children: (rows: Row[]) => ReactNode;
}

/** Loads the page of a list that the address names. */
export function ListCard<Row>({ list, hint, children }: ListCardProps<Row>): ReactElement {
  const { project, period } = useAddress().narrowing;
  const { data: page, error } = usePage<Page<Row>>(list);
  if (!page) return <Fault message={error} />;
  return (
    <>
      <Fault message={error} />
      {hint && page.total > 0 && <p className="aside footnote">{hint}</p>}
      <PagedCard page={page} heading={<h2>{plural(page.total, list.slice(0, -1))}</h2>}>
        {page.total > 0 ? (
          children(page.items)
        ) : (
          <Empty title={`No ${list}`}>{emptyText(list, { project, since: period })}</Empty>
        )}
      </PagedCard>
    </>
  );
}
