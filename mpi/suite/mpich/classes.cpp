// MPICH's C++ classes, whose library calls ours by MPICH's internal names.
#include <mpi.h>

#include <cstdio>

static int handled, deleted;

static void add(const void *in, void *inout, int count, const MPI::Datatype &type) {
    for (int i = 0; i < count && type == MPI::INT; i++) static_cast<int *>(inout)[i] += static_cast<const int *>(in)[i];
}

static void note_error(MPI::Comm &comm, int *code, ...) {
    handled += comm == MPI::COMM_WORLD && MPI::Get_error_class(*code) == MPI::ERR_RANK;
}

static void note_window_error(MPI::Win &win, int *code, ...) {
    handled += win.Get_group().Get_size() > 0 && MPI::Get_error_class(*code) == MPI::ERR_RMA_SYNC;
}

static int note_window_deletion(MPI::Win &, int, void *, void *) {
    deleted++;
    return MPI::SUCCESS;
}

static int copy_next(const MPI::Comm &, int, void *, void *value, void *copy, bool &keep) {
    *static_cast<char **>(copy) = static_cast<char *>(value) + 1;
    keep = true;
    return MPI::SUCCESS;
}

static int note_deletion(MPI::Comm &, int, void *, void *) {
    deleted++;
    return MPI::SUCCESS;
}

int main() {
    MPI::Init();
    MPI::Intracomm &world = MPI::COMM_WORLD;
    int one = 1, total = 0, thrown = 0;

    MPI::Op op;
    op.Init(add, true);
    world.Allreduce(&one, &total, 1, MPI::INT, op);
    op.Free();

    char text[] = "ab", *found = nullptr;
    int key = MPI::Comm::Create_keyval(copy_next, note_deletion, nullptr);
    world.Set_attr(key, text);
    MPI::Intracomm copy = world.Dup();
    copy.Get_attr(key, &found);
    copy.Free();

    MPI::Win win = MPI::Win::Create(&one, sizeof one, 1, MPI::INFO_NULL, world);
    win.Set_attr(MPI::Win::Create_keyval(MPI::Win::NULL_COPY_FN, note_window_deletion, nullptr), text);
    win.Set_errhandler(MPI::Win::Create_errhandler(note_window_error));
    win.Unlock(0);
    win.Free();

    world.Set_errhandler(MPI::Comm::Create_errhandler(note_error));
    world.Send(&one, 1, MPI::INT, 99, 0);
    world.Set_errhandler(MPI::ERRORS_THROW_EXCEPTIONS);
    try {
        world.Send(&one, 1, MPI::INT, 99, 0);
    } catch (MPI::Exception &failure) {
        thrown = failure.Get_error_class() == MPI::ERR_RANK;
    }

    if (world.Get_rank() == 0)
        std::printf("sum %d, copied %s, deleted %d, handled %d, thrown %d\n", total, found, deleted, handled, thrown);
    MPI::Finalize();
}
