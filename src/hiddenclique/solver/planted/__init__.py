"""The engines that look for a planted clique, and that judge whether a clique plainly is the planted one."""
