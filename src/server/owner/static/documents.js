export async function show(element) {}
