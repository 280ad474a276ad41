#!/bin/sh
# A Slurm job with one rank for each task:  sbatch job.sbatch ./app input.dat
#SBATCH --job-name=rankwire
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --time=00:10:00

# Not under srun: `rankwire run` reads the allocation, and calls srun itself.
# With exec, it outlives the SIGTERM of scancel, and so can deliver the ranks' last output.
exec rankwire run "$@"
