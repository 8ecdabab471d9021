#include "pilab/container/image.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "pilab/base/asset.h"
#include "pilab/base/str.h"
#include "pilab/container/engine.h"
#include "pilab/format/digest.h"

#define OWN_PREFIX "pi-lab:"
#define RECIPE_LABEL "pilab.recipe"

/* `format` starts with the id, which Podman writes without the name of its hash. */
static char *inspect(const char *name, const char *format)
{
	AUTO_CAPTURE struct capture answer = { 0 };

	if (!engine_call(WORDS("image", "inspect", "--format", format, "--", name), 60, &answer, NULL))
		return NULL;

	AUTO_STR char *text = str_trimmed(buf_str(&answer.out));

	return strspn(text, "0123456789abcdef") == 64 ? str_format("sha256:%s", text) : take_str(&text);
}

char *image_id(const char *name)
{
	return inspect(name, "{{.Id}}");
}

char *image_own_name(const char *pi_version)
{
	return str_equal(pi_version, IMAGE_PI_VERSION) ? str_copy(IMAGE_DEFAULT)
	                                               : str_format(OWN_PREFIX "%s", pi_version);
}

static bool engine_has_bridge(void)
{
	AUTO_CAPTURE struct capture answer = { 0 };

	return engine_is_podman() || engine_call(WORDS("network", "inspect", "bridge"), 60, &answer, NULL);
}

static bool fail_with_log(const struct capture *build, struct error *err)
{
	enum {
		SHOWN_LINES = 30
	};
	AUTO_STRV struct strv lines = { 0 };

	strv_split(&lines, buf_str(&build->out), "\r\n");
	strv_split(&lines, buf_str(&build->err), "\r\n");

	size_t skipped = lines.count > SHOWN_LINES ? lines.count - SHOWN_LINES : 0;
	AUTO_STR char *tail =
	        lines.count ? strv_join(&(struct strv){ lines.items + skipped, lines.count - skipped }, "\n  ")
	                    : str_copy("");
	AUTO_STR char *unpainted = str_replace(tail, "\033[91m", "");
	AUTO_STR char *plain = str_replace(unpainted, "\033[0m", "");

	return fail(err, "the build failed; its log ends:\n  %s", plain);
}

bool image_build(const char *tag, const char *dockerfile, const char *context, const char *const *options,
                 struct error *err)
{
	AUTO_STRV struct strv argv = { 0 };
	AUTO_STRV struct strv env = { 0 };
	AUTO_CAPTURE struct capture build = { 0 };

	strv_add(&argv, engine_program(), "build", "--force-rm", "--tag", tag);
	process_env_without(&env, WORDS(NULL));
	/* On an engine with no bridge, a build reaches its packages only this way. */
	if (!engine_has_bridge()) {
		strv_add(&argv, "--network", "host");
		if (!getenv("DOCKER_BUILDKIT"))
			strv_add(&env, "DOCKER_BUILDKIT=0");
	}
	strv_add_all(&argv, options);
	strv_add_all(&argv, context ? WORDS("--file", "-", context) : WORDS("-"));

	struct process_call call = { .argv = strv_words(&argv), .env = strv_words(&env), .input = dockerfile };

	return process_run(&call, &build, err) && (build.status == 0 || fail_with_log(&build, err));
}

static char *own_recipe(void)
{
	return digest_str(asset_text("container/Dockerfile"));
}

bool image_build_own(const char *pi_version, const char *base, struct error *err)
{
	AUTO_STRV struct strv options = { 0 };
	AUTO_STR char *tag = image_own_name(pi_version);
	AUTO_STR char *recipe = own_recipe();
	AUTO_STR char *local_base = base ? NULL : image_id(IMAGE_LOCAL_BASE);

	strv_format(&options, "--build-arg=PI_VERSION=%s", pi_version);
	strv_format(&options, "--label=" RECIPE_LABEL "=%s", recipe);
	if (base || local_base)
		strv_format(&options, "--build-arg=BASE=%s", base ? base : IMAGE_LOCAL_BASE);
	if (image_build(tag, asset_text("container/Dockerfile"), NULL, strv_words(&options), err))
		return true;
	return fail(
	        err,
	        "cannot build the image %s (with no registry in reach, use 'pilab image build --base IMAGE' or scripts/quickstart)",
	        tag);
}

/* The version of Pi in an image of pilab's own, or NULL for anyone else's. */
static const char *own_version(const char *name)
{
	if (str_equal(name, IMAGE_DEFAULT))
		return IMAGE_PI_VERSION;
	if (!str_starts(name, OWN_PREFIX))
		return NULL;
	name += strlen(OWN_PREFIX);
	return isdigit((unsigned char)*name) && strchr(name, '.') ? name : NULL;
}

bool image_is_own(const char *name)
{
	return own_version(name) != NULL;
}

char *image_require(const char *name, notifier *notify, struct error *err)
{
	AUTO_STR char *found =
	        inspect(name, "{{.Id}} {{if .Config.Labels}}{{index .Config.Labels \"" RECIPE_LABEL "\"}}{{end}}");
	AUTO_STR char *recipe = own_recipe();
	const char *version = own_version(name);
	const char *label = found ? strchr(found, ' ') : NULL;

	/* An image without the label is the user's, whatever it is called. */
	if (found && (!version || !label || str_equal(label + 1, recipe)))
		return str_copy_n(found, strcspn(found, " "));
	if (!engine_check(NULL, err))
		return NULL;
	if (!version) {
		fail(err,
		     "the engine has no image '%s'; get it with '%s pull' or '%s build', or leave out 'image' to use pilab's own ('pilab image build')",
		     name, engine_program(), engine_program());
		return NULL;
	}

	AUTO_STR char *tag = image_own_name(version);
	AUTO_STR char *message =
	        str_format("Building the image %s with Pi %s; this takes a few minutes, once.", tag, version);

	notify(message);
	if (!image_build_own(version, NULL, err))
		return NULL;

	char *id = image_id(tag);

	if (!id)
		fail(err, "the engine lost the image '%s' after building it", tag);
	return id;
}
