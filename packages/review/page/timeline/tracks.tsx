import { useMemo } from 'preact/hooks';
import type { Pairing, PairingSide, TimelineClip } from '#sdk';
import { useAnswer } from '../api.js';
import { Problem } from '../components.js';
import type { Side } from '../player/pairing.js';
import type { Transport } from '../player/transport.js';
import { Marks } from './differences.js';
import { Frames } from './frames.js';
import type { Picked } from './origin.js';
import { Row } from './row.js';
import { Playhead } from './ruler.js';
import type { Viewport } from './viewport.js';
import { Waveform } from './waveform.js';

/** Holding an arrow key passes through records, and asks for the tracks of none of them. */
const SETTLE_MS = 60;
const NAMES = {
  cutaway: 'cutaway',
  overlay: 'overlay',
  title: 'titles',
  caption: 'captions',
  sound: 'added',
  music: 'music',
};

interface Props {
  pairing: Pairing;
  side: Side;
  cut: PairingSide;
  name: string;
  view: Viewport;
  transport: Transport;
  mediaVersion: string;
  picked: Picked | undefined;
  onPick(picked: Picked): void;
}

function rowProps({ side, cut: { id }, view, transport, picked, onPick }: Props) {
  return {
    view,
    picked: picked?.item,
    onSeek: (time: number) => transport.seek(side, time),
    onPick(item: Picked['item'], time: number) {
      transport.seek(side, time);
      onPick({ id, item, time });
    },
  };
}

/** The side that the other is compared with: its clips alone. */
export function ClipsOnly(props: Props) {
  const { pairing, side, cut, name, view, transport } = props;
  return (
    <div class="track-group">
      <Row {...rowProps(props)} name={name} kind="clips" items={cut.clips}>
        <Marks {...{ pairing, side, view }} />
      </Row>
      <Playhead {...{ side, view, transport }} />
    </div>
  );
}

/** Every track of one side: what is seen, and then what is heard. */
export function AllTracks(props: Props) {
  const { pairing, side, cut, name, view, transport, mediaVersion } = props;
  const { id, clips, facts } = cut;
  const { result, error } = useAnswer(
    { call: 'tracks', params: { ref: id } },
    { round: mediaVersion, delay: SETTLE_MS },
  );
  // Copies, so that a clip and its sound are picked apart.
  const sounds = useMemo(() => clips.map((clip) => ({ ...clip })), [clips]);
  const shared = rowProps(props);
  const framesOf = (shown: TimelineClip[]) => (
    <Frames {...{ id, view, mediaVersion }} clips={shown} shapes={result?.shapes ?? {}} />
  );
  const rowsOf = (heard: boolean) =>
    result?.rows.map(
      ({ kind, items }, index) =>
        (kind === 'sound' || kind === 'music') === heard && (
          <Row key={index} {...shared} name={NAMES[kind]} kind={`of-${kind}`} items={items}>
            {kind === 'cutaway' && framesOf(items.flatMap(({ clip }) => clip ?? []))}
          </Row>
        ),
    );
  const waveform = facts.hasAudio && <Waveform {...{ id, view, mediaVersion }} duration={facts.duration ?? 0} />;
  const hasPicture = facts.kind !== 'audio';
  return (
    <div class="track-group">
      <Row {...shared} name={name} kind={hasPicture ? 'clips picture' : 'heard alone'} items={clips}>
        {hasPicture ? framesOf(clips) : waveform}
        <Marks {...{ pairing, side, view }} />
      </Row>
      {rowsOf(false)}
      {hasPicture && waveform && (
        <Row {...shared} name="sound" kind="heard" items={sounds}>
          {waveform}
        </Row>
      )}
      {rowsOf(true)}
      {error && <Problem error={error} />}
      <Playhead {...{ side, view, transport }} />
    </div>
  );
}
