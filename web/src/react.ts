"use client";
// The effect as a React component. On a server, and until it has loaded, it is the plain element.

import { type ComponentPropsWithoutRef, type ReactElement, createElement, useEffect, useRef, useState } from "react";
import { type Effect, type Options, type Ripples, type Settings, declarations, minamo } from "./index.js";

type Tag = "img" | "video" | "canvas" | "div" | "section" | "header" | "footer" | "main" | "a" | "button";

export type MinamoProps<E extends Effect, T extends Tag> = Options<E> &
  Omit<ComponentPropsWithoutRef<T>, keyof Options<E>> & {
    /** The element, which takes all other props. The default is `img`. */
    as?: T;
    /** Gives you the effect, for `drop` and `pause`. */
    onReady?: (ripples: Ripples<E>) => void;
    /** Why there is no effect, or why a parameter was refused. The default is `console.error`. */
    onFail?: (error: unknown) => void;
  };

/** A change to one of these starts the effect again. */
const FIXED = ["effect", "image", "mask", "obstacles", "sky", "fit", "interactive", "live", "reducedMotion", "backend"];

export function Minamo<E extends Effect = "click-wave", T extends Tag = "img">(props: MinamoProps<E, T>): ReactElement {
  const { as = "img", onReady, onFail = console.error, ...rest } = props;
  const all = rest as Record<string, unknown>;
  const tunable = ["preset", "camera", ...(declarations[props.effect ?? "click-wave"]?.params ?? []).map(({ name }) => name)];
  const those = (keeps: (name: string) => boolean): object => Object.fromEntries(Object.entries(all).filter(([name, value]) => keeps(name) && value !== undefined));
  const settings = { preset: "default", ...those((name) => tunable.includes(name)) } as Settings<E>;

  const element = useRef<HTMLElement>(null);
  const [ripples, setRipples] = useState<Ripples<E>>();
  const latest = useRef({ settings, onReady, onFail });
  useEffect(() => void (latest.current = { settings, onReady, onFail }));

  useEffect(() => {
    let isWanted = true;
    const mounting = minamo<E>(element.current!, { ...those((name) => FIXED.includes(name)), ...latest.current.settings });
    const take = (mounted: Ripples<E>): void => {
      setRipples(mounted);
      latest.current.onReady?.(mounted);
    };
    mounting.then((mounted) => isWanted && take(mounted), (error: unknown) => isWanted && latest.current.onFail(error));
    return () => {
      isWanted = false;
      mounting.then((mounted) => mounted.destroy(), () => {});
    };
  }, [as, Boolean(props.camera), ...FIXED.map((name) => all[name])]);

  useEffect(() => {
    try {
      ripples?.set(settings);
    } catch (error) {
      latest.current.onFail(error);
    }
  }, [ripples, JSON.stringify(settings)]);

  return createElement(as, { ...those((name) => !tunable.includes(name) && !FIXED.includes(name)), ref: element });
}
