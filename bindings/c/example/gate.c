// A small game, with a save and a reload in the middle. It compiles as C and as C++.
//
//   gate PLAY SAVE    writes SAVE, or goes on from it if it is there

#include <inttypes.h>
#include <pathema.h>
#include <stdio.h>
#include <string.h>

static void check(PathemaError *error) {
  if (error) {
    fprintf(stderr, "%s\n", pathema_error_message(error));
    pathema_error_free(error);
    exit(1);
  }
}

// Reads a small file, and says whether it is there.
static bool read_file(const char *path, char *text, size_t room) {
  FILE *file = fopen(path, "rb");
  if (!file) return false;
  text[fread(text, 1, room - 1, file)] = 0;
  fclose(file);
  return true;
}

// Runs frames of 100 ms up to a time. Each action takes until the next whole second.
static void run(PathemaMind *mind, uint64_t from, uint64_t to) {
  uint64_t running[64];
  size_t busy = 0, count;
  for (uint64_t time = from; time < to; time += 100) {
    const PathemaOrder *orders;
    check(pathema_mind_step(mind, time, &orders, &count));
    for (const PathemaOrder *it = orders; it < orders + count; it++) {
      switch (it->kind) {
        case PATHEMA_ORDER_TYPE_DIRECT:
          printf("%" PRIu64 " %s\n", time, it->text);
          if (busy < 64) running[busy++] = it->id;
          break;
        case PATHEMA_ORDER_TYPE_SAY: printf("%" PRIu64 " %s: %s\n", time, it->who, it->text); break;
        case PATHEMA_ORDER_TYPE_ENTER: printf("%" PRIu64 " enter %s\n", time, it->who); break;
        case PATHEMA_ORDER_TYPE_LEAVE: printf("%" PRIu64 " leave %s\n", time, it->who); break;
        default: break;
      }
    }
    while (time % 1000 == 900 && busy > 0) check(pathema_mind_done(mind, running[--busy]));
  }
}

int main(int argc, char **argv) {
  static char text[1 << 16], saved[1 << 16], edited[1 << 17];
  if (argc != 3 || !read_file(argv[1], text, sizeof text)) {
    fputs("give a play, and a file to save in\n", stderr);
    return 2;
  }
  PathemaPlay *play, *patch;
  PathemaMind *mind;
  const char *answer;
  check(pathema_play_from_text(text, &play));

  check(pathema_mind_new(play, 7, &mind));
  check(pathema_mind_spawn(mind, "Inês", "guard", "GATE"));
  run(mind, 0, 2000);
  PathemaValue value = {PATHEMA_VALUE_TYPE_ENTITY, 0, "Inês"};
  check(pathema_mind_make(mind, "Player", "insult", &value, 1));
  run(mind, 2000, 4000);
  if (!read_file(argv[2], saved, sizeof saved)) {
    check(pathema_mind_save(mind, &answer));
    FILE *file = fopen(argv[2], "wb");
    if (!file || fputs(answer, file) < 0 || fclose(file)) return 1;
    read_file(argv[2], saved, sizeof saved);
  }
  pathema_mind_free(mind);

  check(pathema_mind_restore(play, (const uint8_t *)saved, strlen(saved), &mind));
  run(mind, 4000, 5000);
  const char *old = "Mind your tongue!", *at = strstr(text, old);
  if (!at) return 1;
  snprintf(edited, sizeof edited, "%.*sMove along!%s", (int)(at - text), text, at + strlen(old));
  check(pathema_play_from_text(edited, &patch));
  check(pathema_mind_reload(mind, patch));
  run(mind, 5000, 7000);
  check(pathema_mind_read(mind, "Inês", "cross", &value));
  printf("cross %.2f\n", value.number);
  check(pathema_mind_why(mind, "Inês", "stand", false, &answer));
  fputs(answer, stdout);
  check(pathema_mind_remove(mind, "Inês"));
  run(mind, 7000, 8000);

  // A mistake is a value, and the mind goes on.
  PathemaError *error = pathema_mind_press(mind, "no_such_sensor");
  if (!error) return 1;
  pathema_error_free(error);

  pathema_mind_free(mind);
  pathema_play_free(patch);
  pathema_play_free(play);
  return 0;
}
