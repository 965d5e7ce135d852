/** A record to show, perhaps against another, at a time in seconds on its own timeline. */
export interface View {
  record: string;
  against?: string | undefined;
  time?: number | undefined;
}
