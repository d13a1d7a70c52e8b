/* The files and messages of host/base, which every library shares. FOLDER comes from the build. */
#include "base/whole_file.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define TARGET FOLDER "/whole.txt"
#define FIRST_DRAFT TARGET ".0~"

static pcz_status write_text(FILE *stream, void *text, pcz_error *error) {
    (void)fputs(text, stream);
    return strcmp(text, "half") == 0 ? FAIL(error, PCZ_ERROR_LIMIT, "gave up") : PCZ_OK;
}

/* Valid until the next call. */
static const char *text_of(const char *path) {
    static char text[16];
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        return "no file";
    }
    text[fread(text, 1, sizeof text - 1, stream)] = '\0';
    assert_int_equal(fclose(stream), 0);
    return text;
}

static int clear(void **state) {
    (void)state;
    (void)remove(TARGET);
    (void)remove(FIRST_DRAFT);
    return 0;
}

static void a_failed_write_leaves_nothing(void **state) {
    (void)state;
    pcz_error error;
    assert_int_equal(whole_file_write(TARGET, write_text, "half", &error), PCZ_ERROR_LIMIT);
    assert_string_equal(error.message, "gave up");
    assert_string_equal(text_of(TARGET), "no file");
    assert_string_equal(text_of(FIRST_DRAFT), "no file");
}

/* The old C library of Windows has no exclusive fopen, nor this way to spoil a stream. */
#ifndef _WIN32
/* Reading a stream that is open only for writing marks it as failed, as a full disk would. */
static pcz_status spoil_stream(FILE *stream, void *user, pcz_error *error) {
    (void)user, (void)error;
    assert_int_equal(fgetc(stream), EOF);
    return PCZ_OK;
}

static void an_error_that_the_writer_missed_is_noticed(void **state) {
    (void)state;
    assert_int_equal(whole_file_write(TARGET, spoil_stream, NULL, NULL), PCZ_ERROR_IO);
    assert_string_equal(text_of(TARGET), "no file");
}

static void the_draft_of_another_writer_is_left_alone(void **state) {
    (void)state;
    assert_int_equal(whole_file_write(FIRST_DRAFT, write_text, "theirs", NULL), PCZ_OK);
    assert_int_equal(whole_file_write(TARGET, write_text, "ours", NULL), PCZ_OK);
    assert_string_equal(text_of(TARGET), "ours");
    assert_string_equal(text_of(FIRST_DRAFT), "theirs");
}
#endif

static void a_path_that_cannot_be_written_is_named(void **state) {
    (void)state;
    pcz_error error;
    assert_int_equal(whole_file_write(TARGET "/under", write_text, "", &error), PCZ_ERROR_IO);
    assert_non_null(strstr(error.message, "cannot write " TARGET "/under: "));

    char endless[5000] = "";
    memset(endless, 'x', sizeof endless - 1);
    assert_int_equal(whole_file_write(endless, write_text, "", &error), PCZ_ERROR_IO);
}

static void a_long_message_is_cut_between_characters(void **state) {
    (void)state;
    pcz_error error;
    const int room = (int)sizeof error.message - 1;
    message_set(&error, "%*s\xE2\x82\xAC", room - 2, "");
    assert_int_equal(strlen(error.message), room - 2);
    message_set(&error, "%*s\xE2\x82\xAC!", room - 3, "");
    assert_int_equal(strlen(error.message), room);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_failed_write_leaves_nothing, clear, clear),
#ifndef _WIN32
        cmocka_unit_test_setup_teardown(an_error_that_the_writer_missed_is_noticed, clear, clear),
        cmocka_unit_test_setup_teardown(the_draft_of_another_writer_is_left_alone, clear, clear),
#endif
        cmocka_unit_test_setup_teardown(a_path_that_cannot_be_written_is_named, clear, clear),
        cmocka_unit_test(a_long_message_is_cut_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
