#pragma once

// Generated from src/ by cbindgen. README.md says who owns what, and for how long.

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

// What an order asks. A later release may add more, which a game should skip.
enum PathemaOrderType
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // `who` starts the action `verb`. End it with `pathema_mind_done` or `pathema_mind_failed`.
  PATHEMA_ORDER_TYPE_DIRECT,
  // The directive `id` stops.
  PATHEMA_ORDER_TYPE_CANCEL,
  // `who` has been spawned in the area `place`.
  PATHEMA_ORDER_TYPE_ENTER,
  // `who` has gone.
  PATHEMA_ORDER_TYPE_LEAVE,
  // `who` is now in `place`, an area or a holder.
  PATHEMA_ORDER_TYPE_PUT,
  // `who` says `text`.
  PATHEMA_ORDER_TYPE_SAY,
  // The player `who` may choose among `names`.
  PATHEMA_ORDER_TYPE_OFFER,
  // `text` is the caption of what `who` was made to do.
  PATHEMA_ORDER_TYPE_CAPTION,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum PathemaOrderType PathemaOrderType;
#else
typedef uint32_t PathemaOrderType;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a value is.
enum PathemaValueType
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  PATHEMA_VALUE_TYPE_NONE,
  PATHEMA_VALUE_TYPE_TRUTH,
  PATHEMA_VALUE_TYPE_NUMBER,
  PATHEMA_VALUE_TYPE_TEXT,
  PATHEMA_VALUE_TYPE_ENTITY,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum PathemaValueType PathemaValueType;
#else
typedef uint32_t PathemaValueType;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why a call failed. Free it with `pathema_error_free`.
typedef struct PathemaError PathemaError;

// An answer about a play. Free it with `pathema_json_free`.
typedef struct PathemaJson PathemaJson;

// The minds of all a play's characters.
typedef struct PathemaMind PathemaMind;

// A play that has been checked and compiled.
typedef struct PathemaPlay PathemaPlay;

// Text in UTF-8, ending with a zero.
typedef const char *PathemaText;

// A value of the play language.
typedef struct PathemaValue {
  PathemaValueType kind;
  // A number, or a truth as 0 or 1.
  double number;
  // A text, or an entity's name.
  PathemaText text;
} PathemaValue;

// Something that the game is to do. What does not apply to its type is 0 or NULL.
typedef struct PathemaOrder {
  PathemaOrderType kind;
  // A directive's id.
  uint64_t id;
  // The milliseconds that a directive or a line takes.
  uint64_t takes;
  PathemaText who;
  PathemaText verb;
  // A whole directive, a line or a caption.
  PathemaText text;
  // Where a directive goes to, or where an entity enters or is put.
  PathemaText place;
  // A directive's caption.
  PathemaText caption;
  // What the speaker of a line is called.
  PathemaText called;
  PathemaText line_id;
  // The file of a line's recording.
  PathemaText voice;
  const struct PathemaValue *objects;
  size_t object_count;
  const PathemaText *option_names;
  const struct PathemaValue *options;
  size_t option_count;
  // A player's choices, or the areas that a directive goes through.
  const PathemaText *names;
  size_t name_count;
  // Where an entity enters, if the play or the game said: three numbers.
  const float *at;
  // Whether an entity that enters is a character.
  bool character;
  // Whether the actor is only to go to `place`, and not to do the action.
  bool barred;
  // Whether the action began while no one was watching.
  bool under_way;
} PathemaOrder;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Its words, for a person to read.
PathemaText pathema_error_message(const struct PathemaError *error);

// Frees an error, or NULL.
void pathema_error_free(struct PathemaError *error);

// Loads a `.play` file, a folder with a `main.play`, or a built-in play.
struct PathemaError *pathema_play_load(PathemaText path, struct PathemaPlay **play);

// Loads a play that is all in one text.
struct PathemaError *pathema_play_from_text(PathemaText source, struct PathemaPlay **play);

// Loads a play from the paths and the texts of its files. It starts from `main.play`.
struct PathemaError *pathema_play_from_files(const PathemaText *paths,
                                             const PathemaText *sources,
                                             size_t count,
                                             struct PathemaPlay **play);

// Every error and warning in such files, each with its place, as JSON.
struct PathemaError *pathema_play_check(const PathemaText *paths,
                                        const PathemaText *sources,
                                        size_t count,
                                        struct PathemaJson **json);

// Runs a play's tests, and gives the name and any failure of each, as JSON.
struct PathemaError *pathema_play_test(const struct PathemaPlay *play, struct PathemaJson **json);

// A play's title, and the names of its characters, areas, sensors, actions and locales, as JSON.
struct PathemaError *pathema_play_outline(const struct PathemaPlay *play,
                                          struct PathemaJson **json);

// Its text, which lasts as long as it does.
PathemaText pathema_json_text(const struct PathemaJson *json);

// Frees an answer, or NULL.
void pathema_json_free(struct PathemaJson *json);

// The checker's warnings, which may be empty. They last as long as the play.
PathemaText pathema_play_warnings(const struct PathemaPlay *play);

// Frees a play, or NULL. Its minds go on.
void pathema_play_free(struct PathemaPlay *play);

// Opens a play at time 0.
struct PathemaError *pathema_mind_new(const struct PathemaPlay *play,
                                      uint64_t seed,
                                      struct PathemaMind **mind);

// Goes on from a save, even under a play that has been edited.
struct PathemaError *pathema_mind_restore(const struct PathemaPlay *play,
                                          const uint8_t *data,
                                          size_t size,
                                          struct PathemaMind **mind);

// Frees a mind, or NULL.
void pathema_mind_free(struct PathemaMind *mind);

// Moves on to a time in milliseconds, and gives the orders. They last until the next step.
struct PathemaError *pathema_mind_step(struct PathemaMind *mind,
                                       uint64_t time,
                                       const struct PathemaOrder **orders,
                                       size_t *count);

// The time of the last step.
uint64_t pathema_mind_time(const struct PathemaMind *mind);

// What went wrong in the last step, a line or more for each. It is empty if nothing did.
struct PathemaError *pathema_mind_errors(struct PathemaMind *mind, PathemaText *errors);

// Its whole state, as text with no zero in it but the last.
struct PathemaError *pathema_mind_save(struct PathemaMind *mind, PathemaText *data);

// Goes on with another play, keeping all that the two share by name.
struct PathemaError *pathema_mind_reload(struct PathemaMind *mind, const struct PathemaPlay *play);

// What the play had no place for at the last restore or reload, a line for each.
struct PathemaError *pathema_mind_dropped(struct PathemaMind *mind, PathemaText *dropped);

// A directive has been carried out.
struct PathemaError *pathema_mind_done(struct PathemaMind *mind, uint64_t directive);

// A directive could not be carried out.
struct PathemaError *pathema_mind_failed(struct PathemaMind *mind,
                                         uint64_t directive,
                                         PathemaText reason);

// An entity is now at a point, in metres with y up.
struct PathemaError *pathema_mind_moved(struct PathemaMind *mind,
                                        PathemaText who,
                                        float x,
                                        float y,
                                        float z);

// A number that stands for the name of an entity, or of a feature, an attribute or a need, as long as the mind lasts.
struct PathemaError *pathema_mind_handle(struct PathemaMind *mind,
                                         PathemaText name,
                                         uint32_t *handle);

// `pathema_mind_moved` for some entities, by their handles. There are three numbers for each.
struct PathemaError *pathema_mind_moved_all(struct PathemaMind *mind,
                                            const uint32_t *who,
                                            const float *points,
                                            size_t count);

// `pathema_mind_read`, by handles.
struct PathemaError *pathema_mind_read_by_handle(struct PathemaMind *mind,
                                                 uint32_t who,
                                                 uint32_t name,
                                                 struct PathemaValue *value);

// Adds an area at once, with the traits of one that the play declares, and its centre at a point.
struct PathemaError *pathema_mind_add_area(struct PathemaMind *mind,
                                           PathemaText name,
                                           PathemaText like,
                                           float x,
                                           float y,
                                           float z);

// Adds a two-way path between two areas at once, or removes one.
struct PathemaError *pathema_mind_set_path(struct PathemaMind *mind,
                                           PathemaText from,
                                           PathemaText to,
                                           bool open);

// Has characters that are over `beyond` metres from `focus` think once in `every` milliseconds at most.
struct PathemaError *pathema_mind_throttle(struct PathemaMind *mind,
                                           PathemaText focus,
                                           float beyond,
                                           uint64_t every);

// An entity has come into an area by itself.
struct PathemaError *pathema_mind_crossed(struct PathemaMind *mind,
                                          PathemaText who,
                                          PathemaText area);

// Some have come into the sight of a character that has `sight`, and some have gone out of it.
struct PathemaError *pathema_mind_saw(struct PathemaMind *mind,
                                      PathemaText who,
                                      const PathemaText *gained,
                                      size_t gained_count,
                                      const PathemaText *lost,
                                      size_t lost_count);

// Brings on one of a cast, under a name of the game's own.
struct PathemaError *pathema_mind_spawn(struct PathemaMind *mind,
                                        PathemaText who,
                                        PathemaText kind,
                                        PathemaText into);

// Takes an entity away, or an area that was added, with all that is in it.
struct PathemaError *pathema_mind_remove(struct PathemaMind *mind, PathemaText who);

// Lets at most so many characters think in a step, or all if it is 0. `focus` may be NULL.
struct PathemaError *pathema_mind_set_budget(struct PathemaMind *mind,
                                             uint32_t cycles,
                                             PathemaText focus);

// Fires a sensor.
struct PathemaError *pathema_mind_press(struct PathemaMind *mind, PathemaText sensor);

// Someone, such as the player, has just done an action.
struct PathemaError *pathema_mind_make(struct PathemaMind *mind,
                                       PathemaText who,
                                       PathemaText verb,
                                       const struct PathemaValue *objects,
                                       size_t count);

// A player takes one of its choices.
struct PathemaError *pathema_mind_choose(struct PathemaMind *mind,
                                         PathemaText who,
                                         PathemaText choice);

// Gives lines, choices and captions in another of the play's languages.
struct PathemaError *pathema_mind_set_locale(struct PathemaMind *mind, PathemaText locale);

// Puts an entity in an area, or in the keeping of another.
struct PathemaError *pathema_mind_put(struct PathemaMind *mind, PathemaText who, PathemaText into);

// Sets an attribute or a need.
struct PathemaError *pathema_mind_set(struct PathemaMind *mind,
                                      PathemaText who,
                                      PathemaText attribute,
                                      const struct PathemaValue *value);

// Says all that the player is looking at, which wakes dormant areas and houses.
struct PathemaError *pathema_mind_watch(struct PathemaMind *mind,
                                        const PathemaText *names,
                                        size_t count);

// A feature, an attribute or a need, or an entity's `area` or `holder`.
struct PathemaError *pathema_mind_read(struct PathemaMind *mind,
                                       PathemaText who,
                                       PathemaText name,
                                       struct PathemaValue *value);

// A character's emotions, mood, values, goals, opinions, facts and episodes, as JSON.
struct PathemaError *pathema_mind_inspect(struct PathemaMind *mind,
                                          PathemaText who,
                                          PathemaText *json);

// Keeps the causes of what these characters feel and do from now on, and no others'.
struct PathemaError *pathema_mind_explain(struct PathemaMind *mind,
                                          const PathemaText *names,
                                          size_t count);

// Why a character is doing what it is, or with a `verb`, why it is not doing that. It is text, or else JSON.
struct PathemaError *pathema_mind_why(struct PathemaMind *mind,
                                      PathemaText who,
                                      PathemaText verb,
                                      bool as_json,
                                      PathemaText *answer);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
