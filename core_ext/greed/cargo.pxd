from libc.stdint cimport int64_t, uint64_t

from core_ext.engine.state cimport Entity, Inventory, Thing
from core_ext.greed.state cimport Game
from core_ext.packed_fields cimport Fields

cdef int64_t purse_room(Entity* unit) noexcept nogil
cdef void move_credits(Game* game, Entity* giver, Entity* taker, int64_t credits) noexcept nogil
cdef int count_goods(Inventory* inventory) noexcept nogil
cdef int find_goods(Entity* holder, uint64_t thing_id) noexcept nogil
cdef int tree_size(Inventory* inventory, int index) noexcept nogil
cdef int tree_height(Inventory* inventory, int index) noexcept nogil
cdef bint fits_depth(Entity* unit, Inventory* inventory, int index) noexcept nogil
cdef bint has_room_for(Entity* unit, Inventory* inventory, int index) noexcept nogil
cdef void take_tree(Game* game, Entity* holder, int index) noexcept nogil
cdef void take_tree_later(Game* game, Entity* holder, int index) noexcept nogil
cdef void take_cargo(Game* game, Entity* holder, int index) noexcept nogil
cdef void take_all(Game* game, Entity* holder) noexcept nogil
cdef void receive(Game* game, Entity* holder) noexcept nogil
cdef void copy_stats(Fields* source, Fields* copy) noexcept nogil
cdef Thing thing_after(Entity* unit) noexcept nogil
cdef void take_unit(Game* game, Entity* unit) noexcept nogil
cdef void model_after(Thing* thing, int kind, uint64_t owner, Entity* model) noexcept nogil
cdef bint is_absent(Game* game, uint64_t thing_id) noexcept nogil
cdef int best_counter(Game* game, Entity* carrier, Entity* target) noexcept nogil
