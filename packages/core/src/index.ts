export { type Alignment, align, counterpart, type Link } from './diff/alignment.js';
export { blame, type Contribution } from './diff/blame.js';
export { type Change, compare } from './diff/change.js';
export { editsOfEdges } from './diff/edges.js';
export { type ListedClip, listClips } from './diff/list-clips.js';
export { type Located, locate } from './diff/locate.js';
export { SILENCE } from './edits/built-in/cut-silence.js';
export { BUILT_IN_EDITS } from './edits/built-in/index.js';
export { EditCatalogue, type EditRequest } from './edits/catalogue.js';
export {
  type Analysers,
  type EditContext,
  isModelName,
  type SilenceOptions,
  type SpeechOptions,
  type SyncFinding,
} from './edits/context.js';
export { defineEdit, type Edit } from './edits/define.js';
export { isEmoji, noGlyphs } from './edits/glyphs.js';
export { inBatch } from './edits/in-batch.js';
export type { Parent } from './edits/parent.js';
export { emptyBranch, resolveEdit, storedParams } from './edits/resolve.js';
export { checkUserEdit, checkUserType } from './edits/user-edit.js';
export { aborted, CutlogError, type ErrorCode, messageOf, type Retry, throwIfAborted } from './errors.js';
export { captionIntervals } from './finish/captions/intervals.js';
export { finished, softCaptionsOf, subtitlesOf } from './finish/finished.js';
export { listMarkers, type TimelineMarker } from './finish/markers.js';
export { mixSpan } from './finish/mix.js';
export { type RowItem, rowsOfTracks, type TrackRow } from './finish/rows.js';
export { type Finishes, type SoundFinish, soundFinishOf, unfinished } from './finish/settings.js';
export { listTracks, type TimelineTrack, tracksOf } from './finish/tracks.js';
export { excerptOf, previewOf, ticksOfOutput } from './finish/views.js';
export { fold, foldAll } from './fold/fold.js';
export { formatTimestamp } from './formats/captions/cue.js';
export {
  ASS_EVENTS,
  CAPTION_FORMATS,
  type CaptionFormat,
  isCaptionFormat,
  vttText,
  writeCaptions,
} from './formats/captions/write.js';
export { type Cube, type CubeTable, parseCube, type Rgb } from './formats/cube.js';
export { isCutList, readCutList } from './formats/cut-list/read.js';
export { writeEdl } from './formats/editors/edl.js';
export { writeFcpxml } from './formats/editors/fcpxml.js';
export { type SequenceSource, sequenceOf } from './formats/editors/sequence.js';
export { writeXmeml } from './formats/editors/xmeml.js';
export type { XmlElement, XmlFile } from './formats/editors/xml.js';
export { jsonFault } from './formats/json-fault.js';
export { type OtioRequest, otioMedia, writeOtio } from './formats/otio/write.js';
export { type BranchState, evolve, movesBranch } from './history/branch.js';
export { type Erasable, restoreSpeech, type Split, splitSpeech } from './history/erasable.js';
export { type MarkedMaterial, markedClips, markedMaterial, readMarked } from './history/marked.js';
export { momentOf, splitMoment } from './history/moment.js';
export { refName, splitRef } from './history/names.js';
export {
  isAboutNote,
  isWordsAlone,
  NOTE_STATUSES,
  NOTE_TYPES,
  type Note,
  type NoteOnRef,
  type NoteState,
  type NoteStatus,
  type NoteType,
  noteFrom,
  noteOnRef,
  noteStates,
} from './history/notes.js';
export { PinFinder } from './history/pinned.js';
export {
  type Action,
  type ActionEffect,
  type ActionRecord,
  type DraftRecord,
  type EditEffect,
  type EditRecord,
  hashesIn,
  type LogRecord,
  type NoteAnswer,
  type NotePin,
  type NoteRecord,
  type PointerEffect,
  type PointerRecord,
  type Status,
  startsAnew,
  stateOf,
  type Tier,
  type Why,
  type Without,
  why,
} from './history/record.js';
export { cueSetOf, opsIn, ownersOf, ownersOfText } from './history/speech.js';
export { canonical, isObject, isSame, type Json, type JsonObject } from './json.js';
export { checkLimit, LIMITS } from './limits.js';
export { AsOf } from './mapping/as-of.js';
export { plays } from './mapping/relinked.js';
export { TimeParser } from './mapping/time-parser.js';
export { followChapters, followSubtitles, type Interval, isReframed, startInOrigin } from './metadata/follow.js';
export { placeChapters } from './metadata/place-chapters.js';
export { TAG_NAMES, tagsOf } from './metadata/tags.js';
export { invalid, parseParams } from './params/parse.js';
export { filesIn, mapFiles, type NamedFile, normalizeRequest } from './params/request.js';
export { asOf, box, file, range, ranges, ref, textFile, time } from './params/schemas.js';
export { fileOrSequence, numberingOf, sequenceFps, sequenceRate, withFps } from './params/sequence.js';
export { definitionOf, roleOf, type Schema, unwrap } from './params/walk.js';
export {
  addSpending,
  attemptKey,
  isReversal,
  loopDetected,
  overBudget,
  type Spending,
  spendingOf,
} from './policy/budget.js';
export { type Attempt, DEFAULTS, type Decision, decide, type Policy, policy, TIERS } from './policy/policy.js';
export { onCommonFrame, type Placement } from './rebase/common-frame.js';
export { spanOfEdits } from './rebase/merge/clashes.js';
export { type MergeEdit, originalOf } from './rebase/merge/merge-edit.js';
export { belongsUnder, goesFirst, inMergedOrder } from './rebase/merge/order.js';
export {
  type Dispute,
  disputesIn,
  entriesOf,
  obstacleTo,
  otherSide,
  type Row,
  rowsOf,
  type Side,
} from './rebase/merge/three-way.js';
export { rebaseParams } from './rebase/params.js';
export { recipeParams } from './rebase/recipe.js';
export { isMedia, mediaIn, mismatchOf, relinkedRecord, standingFor, withRelinkedRef } from './rebase/relink.js';
export {
  blankUnlessId,
  maskedHeaders,
  maskedParams,
  maskedText,
  maskedUrl,
  scrubbed,
  secretsIn,
  withoutPathTokens,
  withoutSecrets,
} from './secrets/mask.js';
export { isAttribute, isSigningHeader } from './secrets/request-parts.js';
export { didYouMean, listed, matchesGlob, nearestName, plural, quote } from './text.js';
export { formatDuration, formatTime, secondsOf } from './time/format.js';
export type { Time } from './time/parse.js';
export { ticksIn } from './time/parse.js';
export { Ratio } from './time/ratio.js';
export type { Kind, Ticks } from './time/ticks.js';
export { formatTimecode, type Timecode, timecodeAfter } from './time/timecode.js';
export {
  addedSoundOf,
  addedSoundsIn,
  isAddedSound,
  layerMediaIn,
  soundChainOf,
  soundLayerOf,
} from './timeline/added-sound.js';
export { firstIndex } from './timeline/clip-index.js';
export {
  clipsOf,
  type Facts,
  factsOf,
  factsOfOutput,
  type Material,
  type Span,
  spansOf,
  type TimelineClip,
} from './timeline/facts.js';
export { checkNotBlank } from './timeline/generated.js';
export { EASE_TERMS, EASES, type Ease, type Key, type Keys, keyedValue, keysReaching } from './timeline/keys.js';
export { isTransition, layerOf, playing, progressOf, type Ramp } from './timeline/layers.js';
export type { AudioTrackChoice, Box, Media, Size } from './timeline/media.js';
export { footageOf, keptSoundTracks } from './timeline/media.js';
export { mutedRanges } from './timeline/muted.js';
export type { Matrix, Op, Range, SourceRange, Step, TrackKind } from './timeline/ops.js';
export {
  type AudioCodec,
  FORMATS,
  type Format,
  finishOf,
  formatNamed,
  hasAudio,
  isAnimation,
  type Output,
  outputOf,
  PRESETS,
  type Preset,
  VIDEO_CODECS,
  type VideoCodec,
} from './timeline/output.js';
export { merged } from './timeline/ranges.js';
export { conformRate } from './timeline/retime.js';
export { isCutaway, shownOf } from './timeline/shown.js';
export { packTimeline, SNAPSHOT_VERSION, unpackTimeline } from './timeline/snapshot.js';
export { solosOf } from './timeline/solo.js';
export { timelineOf } from './timeline/start.js';
export { type BuiltInSteps, isDip, type ResolvedTextStyle, TRANSITIONS } from './timeline/steps.js';
export type { Face, StyledText } from './timeline/styled-text.js';
export type { Layer, Linear } from './timeline/timeline.js';
export { type Applied, type Clip, lengthOf, type Placed, placed, type Timeline } from './timeline/timeline.js';
export { mixName, ownTrackNames } from './timeline/track-names.js';
export type { TimedText } from './words/anchor.js';
export { textRuns } from './words/emphasis.js';
export { isErased, type Owner, ownerFor } from './words/owners.js';
export { type Paragraph, type ParagraphWord, paragraphsOf } from './words/paragraphs.js';
export { sentencesOf } from './words/sentences.js';
export { type SpokenWord, wordsOf } from './words/spoken.js';
