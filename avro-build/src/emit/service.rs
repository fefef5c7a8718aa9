//! Protocols, as a trait to implement, a client and a server.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Emitter, docs, json_literal, lints, record, schema_attribute, types};
use crate::plan::{Method, Service, Ty};

impl Emitter<'_> {
    pub(super) fn service(self, service: &Service<'_>) -> TokenStream {
        let mut tokens = self.service_trait(service);
        tokens.extend([self.client(service), self.blocking_client(service), self.server(service)]);
        tokens.extend(service.methods.iter().map(|method| self.request(method)));
        tokens
    }

    /// Statements that name each function of a service.
    pub(super) fn service_uses(self, service: &Service<'_>) -> TokenStream {
        let [client, blocking, server] =
            [&service.client, &service.blocking_client, &service.server]
                .map(|ident| self.path_to(service.module, ident));
        let (constructor, methods) =
            (&service.constructor, service.methods.iter().map(|method| &method.ident));
        let protocol_getter = &service.protocol_getter;
        quote! {
            let _: fn(::avro_runtime::rpc::Channel) -> #blocking = #blocking::#constructor;
            #(let _ = #blocking::#methods;)*
            let _ = #client::#protocol_getter;
            let _ = (#server::<()>::new, #server::<()>::get_ref);
        }
    }

    fn service_trait(self, service: &Service<'_>) -> TokenStream {
        let Service { protocol, ident, .. } = service;
        let fallback = || format!("The Avro protocol {}.", docs::code(protocol.name.full()));
        let docs = docs::docs(protocol.doc.as_deref(), fallback);
        let methods = service.methods.iter().map(|method| {
            let output = if method.message.one_way { quote!(()) } else { self.result(method) };
            let (heading, signature) = (self.method_heading(method), self.signature(method));
            quote!(#heading #signature -> impl ::core::future::Future<Output = #output> + ::core::marker::Send;)
        });
        let allow = lints::allow(&[
            lints::len_without_is_empty(service),
            ("upper_case_acronyms", lints::is_acronym(ident)),
        ]);
        quote! {
            #docs
            #allow
            pub trait #ident: ::core::marker::Send + ::core::marker::Sync + 'static { #(#methods)* }
        }
    }

    fn method_heading(self, method: &Method<'_>) -> TokenStream {
        let fallback = || format!("The message {}.", docs::code(&method.message.name));
        let mut tokens = docs::docs(method.message.doc.as_deref(), fallback);
        for field in &method.parameters {
            if let Some(doc) = field.source.doc.as_deref().filter(|doc| !doc.trim().is_empty()) {
                tokens.extend([
                    quote!(#[doc = ""]),
                    docs::docs(Some(&format!("`{}`: {doc}", field.parameter)), String::new),
                ]);
            }
        }
        tokens.extend(lints::allow(&lints::of_method(method, &self.plan.items)));
        tokens
    }

    fn signature(self, method: &Method<'_>) -> TokenStream {
        let (ident, parameters) =
            (&method.ident, method.parameters.iter().map(|field| self.parameter(field)));
        quote!(fn #ident(&self, #(#parameters),*))
    }

    fn result(self, method: &Method<'_>) -> TokenStream {
        let response = self.ty(&method.response);
        let declared =
            (!matches!(method.error, Ty::Never)).then(|| self.ty(&method.error)).into_iter();
        quote!(::core::result::Result<#response, ::avro_runtime::rpc::Error #(<#declared>)*>)
    }

    fn client(self, service: &Service<'_>) -> TokenStream {
        let Service { ident, client, constructor, protocol_getter, .. } = service;
        let docs = format!(" Calls a `{ident}`. It is cheap to clone.");
        let (json, types) =
            (json_literal(&service.json), service.types.iter().map(|&id| self.path(id)));
        let methods = service.methods.iter().map(|method| {
            let (name, request) = (&method.message.name, &method.request);
            let call = match method.message.one_way {
                true => quote!(::avro_runtime::__private::send),
                false => {
                    let adapter = response_adapter(method);
                    quote!(::avro_runtime::__private::request::<#adapter, _, _, _>)
                }
            };
            let values = method.parameters.iter().map(record::from_parameter);
            let (heading, signature, result) =
                (self.method_heading(method), self.signature(method), self.result(method));
            match self.uncallable_body(&Vec::from_iter(&method.parameters)) {
                // An `async fn` would use the `!` by moving it into its future.
                Some(body) => quote! {
                    #heading
                    pub #signature -> ::core::future::Ready<#result> { let _ = &self.caller; #body }
                },
                None => quote! {
                    #heading
                    pub async #signature -> #result {
                        #call(&self.caller, #name, #request { #(#values),* }).await
                    }
                },
            }
        });
        let allow = lints::allow(&[lints::len_without_is_empty(service)]);
        quote! {
            #[doc = #docs]
            #[derive(Clone, Debug)]
            #allow
            pub struct #client {
                caller: ::avro_runtime::__private::Caller,
            }

            #allow
            impl #client {
                #[doc = " A client that calls over `channel`, which can be a server in this process."]
                pub fn #constructor(channel: impl ::core::convert::Into<::avro_runtime::rpc::Channel>) -> Self {
                    Self { caller: ::avro_runtime::__private::caller(channel.into(), Self::#protocol_getter()) }
                }

                #[doc = " The protocol that it was generated from."]
                pub fn #protocol_getter() -> &'static ::avro_runtime::rpc::Protocol {
                    static __PROTOCOL: ::std::sync::OnceLock<::avro_runtime::rpc::Protocol> = ::std::sync::OnceLock::new();
                    __PROTOCOL.get_or_init(|| {
                        ::avro_runtime::__private::SchemaBuilder::protocol(
                            #json,
                            &[#(<#types as ::avro_runtime::AvroSchema>::describe),*],
                        )
                    })
                }

                #(#methods)*
            }
        }
    }

    fn blocking_client(self, service: &Service<'_>) -> TokenStream {
        let Service { ident, client, blocking_client, constructor, .. } = service;
        let docs = format!(" Calls a `{ident}` from code that is not async. It is cheap to clone.");
        let methods = service.methods.iter().map(|method| {
            let (function, values) = (&method.ident, method.parameters.iter().map(|field| &field.parameter));
            let (heading, signature, result) = (self.method_heading(method), self.signature(method), self.result(method));
            let body = match self.uncallable_body(&Vec::from_iter(&method.parameters)) {
                Some(body) => quote!(let _ = (&self.client, #client::#function); #body),
                None => quote!(::avro_runtime::__private::block_on(#client::#function(&self.client, #(#values),*))),
            };
            quote!(#heading pub #signature -> #result { #body })
        });
        let allow = lints::allow(&[lints::len_without_is_empty(service), unit_argument(service)]);
        quote! {
            #[doc = #docs]
            #[derive(Clone, Debug)]
            #allow
            pub struct #blocking_client {
                client: #client,
            }

            #allow
            impl #blocking_client {
                #[doc = " A client that calls over `channel`, which can be a server in this process."]
                pub fn #constructor(channel: impl ::core::convert::Into<::avro_runtime::rpc::Channel>) -> Self {
                    Self { client: #client::#constructor(::avro_runtime::__private::blocking(channel.into())) }
                }

                #(#methods)*
            }
        }
    }

    fn server(self, service: &Service<'_>) -> TokenStream {
        let Service { ident, client, server, protocol_getter, .. } = service;
        let docs = format!(" Answers encoded calls with a `{ident}`.");
        let allow = lints::allow(&[unit_argument(service)]);
        let arms = service.methods.iter().map(|method| {
            let (name, function, request) = (&method.message.name, &method.ident, &method.request);
            let values = method.parameters.iter().map(|field| &field.ident);
            let binding = if method.parameters.is_empty() { quote!(_) } else { quote!(request) };
            let mut handler = quote!(|#binding: #request| self::#ident::#function(&self.service, #(request.#values),*));
            let mut adapter = response_adapter(method);
            // No such request decodes, so the handler only has to have a type.
            if let Some(never) = self.never_field(&method.parameters).map(|field| &field.ident) {
                let output = match method.message.one_way {
                    true => quote!(()),
                    false => quote!(::core::result::Result<(), ::avro_runtime::rpc::Error>),
                };
                adapter = quote!(::avro_runtime::adapter::Plain);
                handler = quote!(|request: #request| -> ::core::future::Ready<#output> {
                    let _ = <S as self::#ident>::#function;
                    request.#never
                });
            }
            if method.message.one_way {
                return quote!(#name => call.accept(#handler).await);
            }
            quote!(#name => call.answer::<#adapter, _, _, _, _>(#handler).await)
        });
        quote! {
            #[doc = #docs]
            #[derive(Clone, Debug)]
            pub struct #server<S> {
                service: S,
            }

            impl<S> #server<S> {
                #[doc = " A server that hands each call to `service`."]
                pub fn new(service: S) -> Self {
                    Self { service }
                }

                #[doc = " The service that it hands calls to."]
                pub fn get_ref(&self) -> &S {
                    &self.service
                }
            }

            impl<S: self::#ident> ::avro_runtime::rpc::Service for #server<S> {
                fn protocol(&self) -> &::avro_runtime::rpc::Protocol {
                    #client::#protocol_getter()
                }

                #allow
                async fn dispatch(&self, call: ::avro_runtime::__private::Call<'_>) -> ::avro_runtime::__private::Reply {
                    match call.message() {
                        #(#arms,)*
                        _ => call.unknown(),
                    }
                }
            }
        }
    }

    /// The parameters, which go on the wire as a record's fields.
    fn request(self, method: &Method<'_>) -> TokenStream {
        let schema = schema_attribute(&method.message.request_record());
        let allow = lints::allow(&[lints::type_complexity(
            method.parameters.iter().map(|field| &field.ty),
        )]);
        let (ident, fields) =
            (&method.request, method.parameters.iter().map(|field| self.field(field, &quote!())));
        quote!(#[derive(::avro_runtime::AvroSchema)] #schema #allow struct #ident { #(#fields,)* })
    }
}

fn response_adapter(method: &Method<'_>) -> TokenStream {
    types::adapter(&method.response).unwrap_or_else(|| quote!(::avro_runtime::adapter::Plain))
}

fn unit_argument(service: &Service<'_>) -> (&'static str, bool) {
    let mut parameters = service.methods.iter().flat_map(|method| &method.parameters);
    ("unit_arg", parameters.any(|field| matches!(field.ty, Ty::Unit)))
}
