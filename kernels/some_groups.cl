// Goes in front of a kernel, so that a small launch stands for some groups of a large one: the first and the last of each
// axis. Oclgrind would take minutes for them all.
//
// Build options:
//   UMAT_GROUPS_0, UMAT_GROUPS_1, UMAT_GROUPS_2   the groups of the large launch

size_t umat_num_groups(uint umat_axis)
{
    return umat_axis == 0 ? UMAT_GROUPS_0 : umat_axis == 1 ? UMAT_GROUPS_1 : umat_axis == 2 ? UMAT_GROUPS_2 : 1;
}

size_t umat_group_id(uint umat_axis)
{
    const size_t umat_group = get_group_id(umat_axis);
    return umat_group + 1 < get_num_groups(umat_axis) ? umat_group : umat_num_groups(umat_axis) - 1;
}

size_t umat_global_id(uint umat_axis)
{
    return get_global_offset(umat_axis) + umat_group_id(umat_axis) * get_local_size(umat_axis) + get_local_id(umat_axis);
}

#define get_num_groups(axis) umat_num_groups(axis)
#define get_group_id(axis) umat_group_id(axis)
#define get_global_id(axis) umat_global_id(axis)
#define get_global_size(axis) (umat_num_groups(axis) * get_local_size(axis))
