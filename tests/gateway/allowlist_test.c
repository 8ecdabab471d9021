/* Nothing here opens a socket. */

#include "../support/unit.h"

#include <arpa/inet.h>
#include <netinet/in.h>

#include "pilab/gateway/allowlist.h"

static bool may_lead_to(const struct strv *allowed, const char *text, int port)
{
	struct sockaddr_in v4 = { .sin_family = AF_INET };
	struct sockaddr_in6 v6 = { .sin6_family = AF_INET6 };

	if (inet_pton(AF_INET, text, &v4.sin_addr) == 1)
		return allowlist_has_address(allowed, (struct sockaddr *)&v4, port);
	assert_int_equal(inet_pton(AF_INET6, text, &v6.sin6_addr), 1);
	return allowlist_has_address(allowed, (struct sockaddr *)&v6, port);
}

TEST(an_entry_covers_its_host_and_ports_only)
{
	AUTO_STRV struct strv allowed = { 0 };

	strv_add(&allowed, "Plain.test", "port.test:8443", "*.wild.test");
	assert_true(allowlist_has_host(&allowed, "plain.test", 80));
	assert_true(allowlist_has_host(&allowed, "plain.test.", 443));
	assert_true(allowlist_has_host(&allowed, "port.test", 8443));
	assert_true(allowlist_has_host(&allowed, "a.b.wild.test", 443));
	assert_false(allowlist_has_host(&allowed, "plain.test", 22));
	assert_false(allowlist_has_host(&allowed, "port.test", 443));
	for (const char *const *host = WORDS("a.plain.test", "plain.test.other", "wild.test", "notwild.test", "");
	     *host; host++)
		assert_false(allowlist_has_host(&allowed, *host, 443));
}

TEST(a_name_may_lead_only_to_a_public_address)
{
	const struct strv none = { 0 };

	for (const char *const *inner =
	             WORDS("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "172.31.255.255", "192.168.1.1",
	                   "169.254.1.1", "100.64.0.1", "224.0.0.1", "255.255.255.255", "::1", "::", "fe80::1",
	                   "fd00::1", "::ffff:10.0.0.1", "64:ff9b::7f00:1", "2002:c0a8:101::");
	     *inner; inner++)
		assert_false(may_lead_to(&none, *inner, 443));
	for (const char *const *outer =
	             WORDS("203.0.113.7", "172.32.0.1", "172.15.255.255", "2001:db8::1", "::ffff:203.0.113.7");
	     *outer; outer++)
		assert_true(may_lead_to(&none, *outer, 443));
}

TEST(an_inner_address_passes_if_it_is_itself_listed)
{
	AUTO_STRV struct strv allowed = { 0 };

	strv_add(&allowed, "10.0.0.5:8081", "[fd00::5]");
	assert_true(may_lead_to(&allowed, "10.0.0.5", 8081));
	assert_true(may_lead_to(&allowed, "fd00::5", 443));
	assert_false(may_lead_to(&allowed, "10.0.0.5", 443));
	assert_false(may_lead_to(&allowed, "10.0.0.6", 8081));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_entry_covers_its_host_and_ports_only),
		cmocka_unit_test(a_name_may_lead_only_to_a_public_address),
		cmocka_unit_test(an_inner_address_passes_if_it_is_itself_listed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
