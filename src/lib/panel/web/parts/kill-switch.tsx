import { type ReactElement, useState } from 'react';
import { KILL_SWITCH_EFFECT, KILL_SWITCH_ON } from '../../wording.js';
import { changes } from '../api.js';
import { useLive } from '../live.js';
import { Dialog } from './dialog.js';

export function KillBanner(): ReactElement {
  const { apply } = useLive();
  return (
    <div className="kill-banner" role="alert">
      <strong>{KILL_SWITCH_ON}</strong>
      <button type="button" onClick={() => apply(changes.setKillSwitch(false), 'Kill switch is off.')}>
        Turn off
      </button>
    </div>
  );
}

export function KillSwitch({ isOn }: { readonly isOn: boolean }): ReactElement {
  const { apply, attempt } = useLive();
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <button
        type="button"
        className="kill"
        role="switch"
        aria-checked={isOn}
        onClick={() => (isOn ? apply(changes.setKillSwitch(false), 'Kill switch is off.') : setAsking(true))}
      >
        Kill switch <span className="track" />
      </button>
      {isAsking && (
        <Dialog
          title="Turn the kill switch on?"
          action="Turn on"
          isDangerous
          onAction={(cancelled) => attempt(changes.setKillSwitch(true), 'Kill switch is on.', cancelled)}
          onClose={() => setAsking(false)}
        >
          <p>{KILL_SWITCH_EFFECT} Nothing is deleted.</p>
        </Dialog>
      )}
    </>
  );
}
