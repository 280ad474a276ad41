import ctypes

from mpi4py import MPI


def read_nowhere() -> None:
    ctypes.string_at(MPI.COMM_WORLD.size)


read_nowhere()
