from libc.stdint cimport int64_t, uint64_t

from core_ext.engine.state cimport Entity, Hold, Thing
from core_ext.greed.state cimport Game

cdef Entity* create_entity(Game* game, Entity* model, int x, int y) noexcept nogil
cdef void destroy_entity(Game* game, Entity* entity) noexcept nogil
cdef void create_things(Game* game, Entity* near, Thing* plans, int count) noexcept nogil
cdef void destroy_tree(Game* game, Entity* holder, int index) noexcept nogil
cdef void destroy_moving(Game* game) noexcept nogil
cdef void pay(Game* game, Entity* mech, int64_t credits) noexcept nogil
cdef int64_t purse_room(Entity* unit) noexcept nogil
cdef void hand_over_credits(Game* game, Entity* giver, Entity* taker, int64_t credits) noexcept nogil
cdef int count_goods(Hold* hold) noexcept nogil
cdef int find_goods(Entity* holder, uint64_t thing_id) noexcept nogil
cdef int tree_size(Hold* hold, int index) noexcept nogil
cdef int tree_height(Hold* hold, int index) noexcept nogil
cdef bint nests_in(Entity* unit, Hold* hold, int index) noexcept nogil
cdef bint has_room_for(Entity* unit, Hold* hold, int index) noexcept nogil
cdef void lift_tree(Game* game, Entity* holder, int index) noexcept nogil
cdef void lift_later(Game* game, Entity* holder, int index) noexcept nogil
cdef void lift_cargo(Game* game, Entity* holder, int index) noexcept nogil
cdef void lift_all(Game* game, Entity* holder) noexcept nogil
cdef void receive(Game* game, Entity* holder) noexcept nogil
cdef void copy_stats(int64_t* source, int64_t* copy) noexcept nogil
cdef void lift_unit(Game* game, Entity* unit) noexcept nogil
cdef void model_after(Thing* thing, int kind, uint64_t owner, Entity* model) noexcept nogil
