from store.accounts.rankings import SetScores, read_ranking
from store.world.commits import Changes
from tests.support.scripted_store import ScriptedStore, commit_of


def test_one_write_sets_more_scores_than_lua_can_unpack(redis_server):
    store = ScriptedStore(redis_server)
    fence, accounts = store.register("a", "west"), range(1, 5002)
    store.call(commit_of(fence, 1, Changes(writes=[SetScores({each: 7 * each for each in accounts})])))
    for account in (1, 500, 501, 5001):
        own = store.call(read_ranking(fence.game, account, 1)).own
        assert (own.rank, own.score) == (5002 - account, 7 * account)
