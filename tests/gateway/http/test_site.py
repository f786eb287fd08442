from gateway.http.site import StaticSite


def test_a_file_is_unpacked_only_once_for_clients_without_gzip():
    site = StaticSite({"/main.js": b"export {};" * 100})
    first, second = (site.get(b"/main.js", {}).body for _ in range(2))
    assert first == b"export {};" * 100
    assert second is first
