// Compiled apart, so that ccache can reuse the rest of sfabric for another library folder.
const char fabric_installed_module[] = FABRIC_PKGLIBDIR "/slurm_client.so";
