import type { ReactElement } from 'react';
import { RECEIPT_COLUMNS } from '../../columns.js';
import type { ReceiptView } from '../../views.js';
import { Entries } from '../parts/entries.js';
import { ListCard } from '../parts/list-card.js';
import { Explanation } from './receipt-details.js';

export function ReceiptsView(): ReactElement {
  return (
    <ListCard<ReceiptView> list="receipts" hint="Open a receipt to see what set it off, what was sent and why.">
      {(rows) => (
        <Entries
          look="receipt"
          columns={RECEIPT_COLUMNS}
          rows={rows}
          explain={({ number }) => <Explanation number={number} />}
        />
      )}
    </ListCard>
  );
}
